import { control } from "./connection.js";
import { h, oncePerFrame } from "./dom.js";

const VERDICT_TIMEOUT_MS = 5000;
const RULER_CELLS = 100;

/** @type {Record<string, string>} */
const NAMES = { " ": "space", Enter: "enter", Tab: "tab", Escape: "escape" };
/** @type {Record<string, string>} */
const CHARACTERS = { Enter: "\r", Tab: "\t", Escape: "\x1b", Backspace: "\b" };
/** @type {Record<string, string>} */
const EDITS = { Backspace: "delete", Delete: "forwardDelete", Enter: "insertLineBreak" };

/** @param {KeyboardEvent} event */
function typed({ key, ctrlKey, altKey }) {
  // AltGr reports both modifiers.
  return [...key].length === 1 && ctrlKey === altKey ? key : "";
}

/**
 * @param {KeyboardEvent} event
 * @returns {string} Textual's name for the key, or nothing for one that plugins are not offered.
 */
function keyName(event) {
  const { key } = event;
  if (event.metaKey || event.isComposing) return "";
  if (event.ctrlKey && /^[cdkv]$/i.test(key)) return "";
  if (typed(event)) return NAMES[key] ?? key;
  if (/^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified)$/.test(key)) return "";
  const modifiers = [event.altKey && "alt", event.ctrlKey && "ctrl", event.shiftKey && "shift"];
  const name = NAMES[key] ?? key.replace("Arrow", "").toLowerCase();
  return [...modifiers.filter(Boolean), name].join("+");
}

/**
 * Whether the key can wait for a plugin's verdict. A page cannot replay caret moves and the
 * browser's own shortcuts, so those take effect at once, and are offered as well.
 * @param {KeyboardEvent} event
 * @param {string} prompt
 */
function canWait(event, prompt) {
  if (typed(event)) return true;
  if (event.ctrlKey) return /^[^afrxyz\d+=-]$/i.test(event.key);
  if (/^Arrow(Up|Down)$/.test(event.key)) return !prompt.includes("\n");
  if (event.key === "Tab") return prompt.startsWith("/");
  return event.key === "Escape" || event.key in EDITS;
}

/**
 * Tells the session's plugins the size of the page and the text of the prompt, and offers them
 * keys while they ask for that. Keys keep their order; one that no plugin takes is then replayed.
 */
export class KeyForwarder {
  #keyboard = { intercept: false, focused: false };
  #queue = Promise.resolve();
  #waiting = 0;
  #ruler = h("span", { class: "ruler lines", "aria-hidden": "true" }, "0".repeat(RULER_CELLS));
  #session;
  #composer;
  #stage;

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./composer.js").Composer} composer
   * @param {HTMLElement} stage Holds the surfaces and the composer.
   */
  constructor(session, composer, stage) {
    this.#session = session;
    this.#composer = composer;
    this.#stage = stage;
    stage.append(this.#ruler);
    stage.addEventListener("keydown", (event) => this.#press(event), { capture: true });
    stage.addEventListener("paste", (event) => this.#paste(event));
    composer.field.addEventListener("input", this.#describe);
    new ResizeObserver(this.#describe).observe(stage);
  }

  /** @param {api.Event} event */
  handle({ snapshot, keyboard, pluginsChanged }) {
    if (snapshot || pluginsChanged) this.#describe();
    if (!snapshot && !keyboard) return;
    this.#keyboard = snapshot?.keyboard ?? keyboard ?? { intercept: false, focused: false };
    this.#stage.classList.toggle("widget-focused", this.#keyboard.focused);
  }

  #describe = oncePerFrame(() => {
    if (this.#session.id && this.#stage.clientWidth > 0) this.#send({});
  });

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { intercept, focused } = this.#keyboard;
    const { field } = this.#composer;
    const key = keyName(event);
    const wanted = focused || ((intercept || this.#waiting > 0) && event.target === field);
    if (!key || !wanted) return;
    const held = focused || canWait(event, field.value);
    if (held) {
      event.preventDefault();
      event.stopPropagation();
    }
    this.#enqueue(async () => {
      const character = typed(event) || CHARACTERS[event.key] || "";
      const consumed = await this.#send({ key, character });
      if (held && !consumed) this.#replay(event);
    });
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    if (!this.#keyboard.focused) return;
    event.preventDefault();
    const paste = event.clipboardData?.getData("text/plain");
    this.#enqueue(() => this.#send({ paste }));
  }

  /** @param {() => Promise<unknown>} task */
  #enqueue(task) {
    this.#waiting++;
    this.#queue = this.#queue.then(task).then(() => void this.#waiting--);
  }

  /** @param {KeyboardEvent} event */
  #replay(event) {
    if (document.activeElement !== this.#composer.field || this.#composer.press(event)) return;
    // Unlike setRangeText, execCommand keeps the field's undo history.
    if (typed(event)) document.execCommand("insertText", false, event.key);
    else if (event.key in EDITS) document.execCommand(EDITS[event.key]);
  }

  /**
   * @param {api.UiInput} what
   * @returns {Promise<boolean>} Whether a plugin consumed it. One that fails did not.
   */
  async #send(what) {
    const cell = this.#ruler.getBoundingClientRect();
    const { element, field } = this.#composer;
    const input = {
      ...what,
      promptText: field.value,
      columns: Math.floor((element.clientWidth * RULER_CELLS) / cell.width) || 0,
      rows: Math.floor(this.#stage.clientHeight / cell.height) || 0,
    };
    const timeout = AbortSignal.timeout(VERDICT_TIMEOUT_MS);
    return control.call("SendUiInput", { sessionId: this.#session.id, input }, timeout).then(
      ({ consumed }) => consumed,
      () => false,
    );
  }
}
