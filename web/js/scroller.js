import { h } from "./dom.js";
import { iconButton } from "./icons.js";

const PAGE_ENTRIES = 50;
const MAX_DRAWN_ENTRIES = 300;
const NEAR_TOP_PX = 600;
const NEAR_END_PX = 40;

/**
 * A list of any length that follows its end until the reader scrolls away. Only its last entries
 * are drawn; earlier ones are made as the reader nears them.
 */
export class Scroller {
  /** @type {(() => HTMLElement)[]} */
  #entries = [];
  #firstDrawn = 0;
  #following = true;
  #lastTop = 0;
  #list = h("div", "entries");
  #jump = iconButton("down", "Jump to the end", () => this.follow());
  #viewport;
  element;

  /** @param {HTMLElement} footer Stays below the last entry. */
  constructor(footer) {
    const column = h("div", "column", this.#list, footer);
    const attributes = { class: "viewport", role: "log", "aria-label": "Transcript", tabindex: 0 };
    this.#viewport = h("div", { ...attributes, onscroll: () => this.#scrolled() }, column);
    this.element = h("div", "transcript", this.#viewport, this.#jump);
    this.#jump.hidden = true;
    const sizes = new ResizeObserver(() => this.#following && this.follow());
    sizes.observe(column);
    sizes.observe(this.#viewport);
  }

  /** @param {(() => HTMLElement)[]} entries */
  reset(entries) {
    this.#entries = entries;
    this.#firstDrawn = entries.length;
    this.#list.replaceChildren();
    this.#drawEarlier();
    this.follow();
  }

  /** @param {() => HTMLElement} entry */
  add(entry) {
    this.#entries.push(entry);
    this.#list.append(entry());
    while (this.#following && this.#entries.length - this.#firstDrawn > MAX_DRAWN_ENTRIES) {
      this.#list.firstElementChild?.remove();
      this.#firstDrawn++;
    }
  }

  follow() {
    this.#following = true;
    this.#jump.hidden = true;
    this.#viewport.scrollTop = this.#viewport.scrollHeight;
    this.#lastTop = this.#viewport.scrollTop;
    this.#fillAbove();
  }

  #drawEarlier() {
    const end = this.#firstDrawn;
    this.#firstDrawn = Math.max(end - PAGE_ENTRIES, 0);
    this.#list.prepend(...this.#entries.slice(this.#firstDrawn, end).map((entry) => entry()));
  }

  #fillAbove() {
    const viewport = this.#viewport;
    if (this.#firstDrawn === 0 || viewport.scrollTop > NEAR_TOP_PX || !viewport.clientHeight)
      return;
    const fromEnd = viewport.scrollHeight - viewport.scrollTop;
    this.#drawEarlier();
    viewport.scrollTop = viewport.scrollHeight - fromEnd;
  }

  #scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = this.#viewport;
    // Growing content also moves the end away, so only a move upwards stops the following.
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) this.#following = true;
    else if (scrollTop < this.#lastTop) this.#following = false;
    this.#jump.hidden = this.#following;
    this.#fillAbove();
    this.#lastTop = this.#viewport.scrollTop;
  }
}
