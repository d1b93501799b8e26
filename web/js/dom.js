// Every element is made here, and a string always becomes a text node.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: never) => unknown)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} attributes A string is the class. A function is a listener.
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), /** @type {EventListener} */ (value));
    } else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, children.flat());
  return element;
}

/**
 * Replaces the children, leaving out the empty ones.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) if (child) element.append(child);
}

/** @type {{target: Node} | null} The press of the pointer that is under way. */
let press = null;
/** @type {Map<Element, (Child | Child[])[]>} */
const postponed = new Map();

/** The click follows in the same task, so the redraws wait for the next. */
function release() {
  const ended = press;
  setTimeout(() => {
    if (press === ended) press = null;
    for (const [element, children] of [...postponed]) refill(element, ...children);
  });
}

addEventListener("pointerdown", ({ target, button }) => {
  if (button === 0) press = { target: /** @type {Node} */ (target) };
});
for (const type of ["pointerup", "pointercancel", "contextmenu", "dragend", "blur"]) {
  addEventListener(type, release);
}

/**
 * Like fill, for controls that may be in use. It waits for a click on one of them to end, and hands
 * the focus on to the new element with the same `data-key`.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function refill(element, ...children) {
  if (press && element.contains(press.target)) {
    postponed.set(element, children);
    return;
  }
  postponed.delete(element);
  const focused = element.querySelector("[data-key]:focus")?.getAttribute("data-key");
  fill(element, ...children);
  const successor = focused && element.querySelector(`[data-key="${CSS.escape(focused)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * A `details` element whose body is made when it first opens.
 * @param {string} className
 * @param {Child[]} summary
 * @param {() => Child | Child[]} body
 */
export function disclosure(className, summary, body, open = false) {
  const details = h("details", { class: className, open }, h("summary", {}, summary));
  const make = () => details.append(h("div", "body", body()));
  if (open) make();
  else details.addEventListener("toggle", make, { once: true });
  return details;
}

/**
 * Runs `task` in the next frame, however often it is asked for before that.
 * @param {() => void} task
 */
export function oncePerFrame(task) {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    requestAnimationFrame(() => {
      due = false;
      task();
    });
  };
}
