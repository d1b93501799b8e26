import { h } from "./dom.js";
import { messageEntry, noteEntry } from "./entries.js";
import { LiveTurn } from "./live_turn.js";
import { Scroller } from "./scroller.js";

/** A session's history, with the notes and command output that this page saw in between. */
export class Transcript {
  #live = new LiveTurn();
  #scroller = new Scroller(this.#live.element);
  #place = h("code");
  element = this.#scroller.element;

  #sessionId = "";
  #messageCount = 0;
  #showReasoning = false;

  constructor() {
    this.element.append(
      h(
        "div",
        "welcome",
        h("img", { src: "icon.svg", alt: "" }),
        h("h2", {}, "What are we working on?"),
        h("p", {}, "Tools run in ", this.#place),
        h("p", {}, "Type ", h("kbd", {}, "/"), " for the commands of taud and its plugins."),
      ),
    );
  }

  /** @param {api.Event} event */
  handle(event) {
    const { snapshot, message, notice, turnEnded } = event;
    if (snapshot) this.#restore(snapshot);
    if (message) this.#addMessage(message);
    if (notice?.diagnostic) this.add(() => noteEntry(notice.level, notice.text, notice.source));
    if (turnEnded?.error) this.add(() => noteEntry("error", turnEnded.error));
    if (turnEnded?.cancelled) this.add(() => noteEntry("info", "Cancelled."));
    this.#live.handle(event);
  }

  /** @param {() => HTMLElement} entry */
  add(entry) {
    this.element.classList.remove("empty");
    this.#scroller.add(entry);
  }

  follow() {
    this.#scroller.follow();
  }

  /** @param {api.Message} message */
  #addMessage(message) {
    this.#messageCount++;
    this.add(() => messageEntry(message, this.#showReasoning));
  }

  /** @param {api.Snapshot} snapshot */
  #restore({ session, messages, showReasoning }) {
    this.#showReasoning = showReasoning;
    this.#place.textContent = session.cwd;
    // A history only grows, so after a dropped connection the reader keeps their place.
    if (session.id === this.#sessionId && messages.length >= this.#messageCount) {
      for (const message of messages.slice(this.#messageCount)) this.#addMessage(message);
      return;
    }
    this.#sessionId = session.id;
    this.#messageCount = messages.length;
    this.element.classList.toggle("empty", messages.length === 0);
    this.#scroller.reset(messages.map((message) => () => messageEntry(message, showReasoning)));
  }
}
