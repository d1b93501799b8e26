import { fill, h, oncePerFrame } from "./dom.js";
import { reasoningEntry } from "./entries.js";
import { icon } from "./icons.js";
import { GrowingMarkdown } from "./markdown.js";
import { RunningCard } from "./tool_cards.js";

/** What is happening now, below the history: the reply that streams and the tools that run. */
export class LiveTurn {
  #reply = h("article", { class: "reply streaming", "aria-busy": "true" });
  #tools = h("div", "entries");
  #activityText = h("span");
  #activity = h("div", { class: "activity", hidden: true }, icon("spinner"), this.#activityText);
  element = h("div", "live", this.#reply, this.#tools, this.#activity);

  #text = new GrowingMarkdown();
  #reasoning = new GrowingMarkdown();
  #undrawn = { text: "", reasoning: "" };
  #showReasoning = false;
  /** @type {Map<string, RunningCard>} */
  #cards = new Map();
  #clock = 0;

  /** @param {api.Event} event */
  handle(event) {
    const { snapshot, message, retry, compaction } = event;
    if (snapshot) this.#restore(snapshot);
    if (event.delta) this.#append(event.delta);
    if (event.toolStarted) this.#start(event.toolStarted);
    if (event.toolProgress) this.#cards.get(event.toolProgress.callId)?.report(event.toolProgress);
    if (message?.role === "assistant" || retry) this.#clearReply();
    if (message?.role === "tool") this.#finish(message.toolCallId);
    if (event.turnStarted) this.#say("Working");
    if (compaction) this.#say(compaction.finished ? "Working" : "Compacting the history");
    if (retry) {
      const wait = Math.ceil(retry.delaySeconds);
      this.#say(
        `Retrying in ${wait} s (${retry.attempt} of ${retry.maxAttempts}): ${retry.reason}`,
      );
    }
    if (event.turnEnded || event.idle) this.#clear();
  }

  /** @param {api.Snapshot} snapshot */
  #restore({ session, pending, runningTools, showReasoning }) {
    this.#clear();
    this.#showReasoning = showReasoning;
    if (session.running) this.#say("Working");
    if (pending?.text || pending?.reasoning) this.#append(pending);
    for (const tool of runningTools) this.#start(tool);
  }

  /** @param {string} activity */
  #say(activity) {
    this.#activity.hidden = !activity;
    if (this.#activityText.textContent !== activity) this.#activityText.textContent = activity;
  }

  /** @param {api.Delta} delta */
  #append({ text, reasoning }) {
    this.#undrawn.text += text;
    this.#undrawn.reasoning += reasoning;
    this.#say(text ? "Writing" : "Thinking");
    this.#drawSoon();
  }

  #drawSoon = oncePerFrame(() => {
    const { text, reasoning } = this.#undrawn;
    this.#undrawn = { text: "", reasoning: "" };
    if (reasoning && !this.#reply.querySelector(".reasoning")) {
      const { element } = this.#reasoning;
      this.#reply.prepend(reasoningEntry(() => element, this.#showReasoning));
    }
    if (text && !this.#text.element.parentNode) this.#reply.append(this.#text.element);
    this.#reasoning.append(reasoning);
    this.#text.append(text);
  });

  /** @param {api.RunningTool} tool */
  #start(tool) {
    const known = this.#cards.get(tool.callId);
    if (known) return known.draw(tool);
    const card = new RunningCard(tool);
    this.#cards.set(tool.callId, card);
    this.#tools.append(card.element);
    this.#say("");
    this.#clock ||= setInterval(() => this.#cards.forEach((running) => running.tick()), 1000);
  }

  /** @param {string} callId */
  #finish(callId) {
    this.#cards.get(callId)?.element.remove();
    this.#cards.delete(callId);
    if (this.#cards.size > 0) return;
    clearInterval(this.#clock);
    this.#clock = 0;
    this.#say("Working");
  }

  #clearReply() {
    this.#text = new GrowingMarkdown();
    this.#reasoning = new GrowingMarkdown();
    this.#undrawn = { text: "", reasoning: "" };
    fill(this.#reply);
  }

  #clear() {
    this.#clearReply();
    for (const callId of [...this.#cards.keys()]) this.#finish(callId);
    this.#say("");
  }
}
