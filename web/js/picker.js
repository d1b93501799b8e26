import { fill, h } from "./dom.js";

const MAX_CHOICES = 200;

/** @typedef {{label: string, hint?: string, detail?: string, choose: () => unknown}} Choice */

/** A list to choose from while the focus stays in a text field. */
export class Picker {
  /** @type {Choice[]} */
  #choices = [];
  #index = 0;
  #field;
  element;

  /**
   * @param {string} label
   * @param {HTMLElement} field
   */
  constructor(label, field) {
    this.#field = field;
    const id = `picker-${crypto.randomUUID()}`;
    this.element = h("ul", { class: "picker", id, role: "listbox", "aria-label": label });
    field.setAttribute("aria-controls", id);
    field.setAttribute("aria-autocomplete", "list");
  }

  /** @returns {Choice | undefined} */
  get current() {
    return this.#choices[this.#index];
  }

  /** @param {Choice[]} choices */
  show(choices) {
    this.#choices = choices.slice(0, MAX_CHOICES);
    const rows = this.#choices.map(({ label, hint, detail, choose }, index) =>
      h(
        "li",
        {
          id: `${this.element.id}-${index}`,
          role: "option",
          onclick: choose,
          onmousemove: () => this.#select(index),
          onmousedown: (/** @type {Event} */ keepFocus) => keepFocus.preventDefault(),
        },
        h("span", "label", label, hint && h("i", {}, ` ${hint}`)),
        detail && h("small", {}, detail),
      ),
    );
    fill(this.element, rows);
    this.#select(0);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key was the list's.
   */
  press({ key, isComposing }) {
    const { length } = this.#choices;
    if (length === 0 || isComposing) return false;
    if (key === "ArrowDown") this.#select((this.#index + 1) % length);
    else if (key === "ArrowUp") this.#select((this.#index + length - 1) % length);
    else if (key === "Enter") this.current?.choose();
    else return false;
    return true;
  }

  /** @param {number} index */
  #select(index) {
    this.element.children[this.#index]?.removeAttribute("aria-selected");
    this.#index = index;
    const row = this.element.children[index];
    row?.setAttribute("aria-selected", "true");
    row?.scrollIntoView({ block: "nearest" });
    this.#field.setAttribute("aria-activedescendant", row?.id ?? "");
  }
}

/**
 * A field, and below it the choices that hold each of its words. Those that start so come first.
 * @param {string} label
 * @param {Choice[]} choices
 */
export function searchablePicker(label, choices) {
  const field = h("input", {
    role: "combobox",
    "aria-expanded": "true",
    "aria-label": label,
    placeholder: label,
    autofocus: true,
  });
  const picker = new Picker(label, field);
  const search = () => {
    const query = field.value.trim().toLowerCase();
    /** @param {Choice} choice */
    const rank = ({ label }) => {
      const at = label.toLowerCase().indexOf(query);
      return at < 0 ? 2 : Number(at > 1);
    };
    const found = choices.filter(({ label, detail }) =>
      query.split(/\s+/).every((word) => `${label} ${detail ?? ""}`.toLowerCase().includes(word)),
    );
    picker.show(found.sort((a, b) => rank(a) - rank(b)));
  };
  field.oninput = search;
  field.onkeydown = (event) => !picker.press(event);
  search();
  return h("div", "search", field, picker.element);
}
