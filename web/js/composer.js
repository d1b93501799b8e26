import { fill, h } from "./dom.js";
import { iconButton } from "./icons.js";
import { Picker } from "./picker.js";

const MAX_HISTORY = 200;
/** A user who has typed this recently may not have noticed a dialog opening. */
const TYPING_PAUSE_MS = 500;

/** The prompt: a text field that completes commands and recalls what was sent. */
export class Composer {
  field = h("textarea", { rows: 1, "aria-label": "Message", autofocus: true });
  #completions = new Picker("Commands", this.field);
  #queue = h("ul", { class: "queue", "aria-label": "Queued messages" });
  #stop = iconButton("stop", "Stop", () => this.#actions.cancel());
  #send = iconButton("send", "Send", () => this.#submit(false));
  #box = h("div", "box", this.#completions.element, this.field, this.#stop, this.#send);
  element = h("div", "composer", this.#queue, this.#box);

  #catalog;
  #actions;
  /** @type {string[]} */
  #history = [];
  /** How far back in the history the field is. */
  #recalled = 0;
  /** @type {string[]} */
  #queued = [];
  #typedAt = 0;

  /**
   * @param {import("./catalog.js").Catalog} catalog
   * @param {import("./actions.js").Actions} actions
   */
  constructor(catalog, actions) {
    this.#catalog = catalog;
    this.#actions = actions;
    this.#send.classList.add("primary");
    this.field.oninput = () => this.#edited();
    this.field.onkeydown = (event) => !this.press(event);
    catalog.addEventListener("change", () => this.#complete());
    actions.addEventListener("change", () => this.#showState());
    actions.addEventListener("cancel", () => this.#takeBackQueued());
    this.#showState();
  }

  /** @param {api.Event} event */
  handle({ snapshot, queue, turnStarted, idle }) {
    if (snapshot) {
      const prompts = snapshot.messages.filter((each) => each.role === "user" && !each.customType);
      this.#history = prompts.slice(-MAX_HISTORY).map((prompt) => prompt.content);
      this.#recalled = 0;
    }
    if (snapshot || queue) this.#showQueue(snapshot?.queue ?? queue);
    if (snapshot || turnStarted || idle) this.#showState();
  }

  /** @param {string} text */
  set(text) {
    this.field.value = text;
    this.field.dispatchEvent(new Event("input"));
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether it acted. Other keys are the browser's.
   */
  press(event) {
    const { key, shiftKey } = event;
    if (event.isComposing) return false;
    const completion = this.#completions.current;
    const complete = completion?.label === this.field.value.trim();
    if (key === "Enter" && shiftKey) return false;
    if (key === "Enter" && (!completion || complete)) this.#submit(event.altKey);
    else if (key === "Tab" && completion && !shiftKey) completion.choose();
    else if (key === "Escape" && completion) this.#completions.show([]);
    else if (key === "Escape") this.#actions.cancel();
    else return this.#completions.press(event) || this.#recall(key);
    return true;
  }

  /**
   * Keeps the keys from a dialog that has opened in the middle of typing, until the typing pauses.
   * @param {HTMLDialogElement} modal
   */
  keepKeysFrom(modal) {
    const typing = () => Date.now() < this.#typedAt + TYPING_PAUSE_MS;
    if (!this.field.value || !typing()) return;
    /** @param {KeyboardEvent} event */
    const divert = (event) => {
      if (!typing()) return modal.removeEventListener("keydown", divert, { capture: true });
      event.preventDefault();
      event.stopPropagation();
      this.#typedAt = Date.now();
      if (!event.ctrlKey && !event.metaKey) this.#type(event.key);
    };
    modal.addEventListener("keydown", divert, { capture: true });
  }

  /** @param {string} key A character or Backspace. Any other key does nothing. */
  #type(key) {
    const { value, selectionStart, selectionEnd } = this.field;
    if (key === "Backspace") {
      const erased = selectionStart < selectionEnd ? "" : [...value.slice(0, selectionStart)].pop();
      this.field.setRangeText("", selectionStart - (erased?.length ?? 0), selectionEnd, "end");
    } else if ([...key].length === 1) {
      this.field.setRangeText(key, selectionStart, selectionEnd, "end");
    }
    this.field.dispatchEvent(new Event("input"));
  }

  #takeBackQueued() {
    const texts = this.#queued.splice(0);
    if (texts.length > 0) this.set([...texts, this.field.value].filter(Boolean).join("\n"));
  }

  /** @param {boolean} followUp */
  async #submit(followUp) {
    const text = this.field.value;
    if (!text.trim()) return;
    if (this.#history.at(-1) !== text) this.#history.push(text);
    this.set("");
    this.field.focus();
    const taken = await this.#actions.submit(text, followUp);
    if (!taken && !this.field.value) this.set(text);
  }

  /** @param {string} key */
  #recall(key) {
    const step = { ArrowUp: 1, ArrowDown: -1 }[key];
    if (!step || (this.#recalled === 0 && this.field.value)) return false;
    const back = this.#recalled + step;
    if (back < 0 || back > this.#history.length) return false;
    this.set(this.#history[this.#history.length - back] ?? "");
    this.#recalled = back;
    this.#completions.show([]);
    return true;
  }

  #edited() {
    this.#typedAt = Date.now();
    this.#recalled = 0;
    this.field.style.height = "auto";
    this.field.style.height = `${this.field.scrollHeight}px`;
    this.#complete();
    this.#showState();
  }

  #complete() {
    const typed = this.field.value.toLowerCase();
    const depth = typed.split(" ").length;
    const matches = this.#catalog.commands.filter(
      ({ text }) =>
        typed.startsWith("/") &&
        text.toLowerCase().startsWith(typed) &&
        (typed !== "/" || text.split(" ").length === depth),
    );
    matches.sort((a, b) => Number(b.text === typed) - Number(a.text === typed));
    this.#completions.show(
      matches.map(({ text, hint, description }) => ({
        label: text,
        hint,
        detail: description,
        choose: () => this.set(`${text} `),
      })),
    );
  }

  #showState() {
    const { busy } = this.#actions;
    this.#stop.hidden = !busy;
    this.#send.disabled = !this.field.value.trim();
    this.field.placeholder = busy ? "Add to it, or Esc to stop" : "Message, or / for commands";
  }

  /** @param {api.Queue | undefined} queue */
  #showQueue(queue) {
    this.#queued = [...(queue?.steering ?? []), ...(queue?.followUp ?? [])];
    /** @type {(label: string, texts?: string[]) => HTMLElement[]} */
    const rows = (label, texts = []) => texts.map((text) => h("li", {}, h("b", {}, label), text));
    fill(this.#queue, rows("Steering", queue?.steering), rows("Next", queue?.followUp));
  }
}
