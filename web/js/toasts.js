import { Code, errorText, hasCode } from "./connection.js";
import { h } from "./dom.js";
import { iconButton, levelIcon } from "./icons.js";

const MAX_TOASTS = 5;
const LIFE_MS = 6000;

export const toasts = h("div", { class: "toasts", role: "status" });

/**
 * An error stays until it is dismissed. Any other fades, though not under the pointer.
 * @param {string} level
 * @param {string} text
 */
export function toast(level, text, source = "") {
  /** @type {HTMLElement} */
  const element = h(
    "div",
    { class: "toast", "data-level": level },
    levelIcon(level),
    h("div", "text", source && h("b", {}, source), text),
    iconButton("close", "Dismiss", () => element.remove()),
  );
  toasts.append(element);
  if (toasts.childElementCount > MAX_TOASTS) toasts.firstElementChild?.remove();
  const fade = () => {
    if (element.matches(":hover, :focus-within")) setTimeout(fade, LIFE_MS);
    else element.remove();
  };
  if (level !== "error") setTimeout(fade, LIFE_MS);
}

/**
 * Shows a failure, unless the user caused it or the connection's banner already says it.
 * @param {unknown} error
 */
export function report(error) {
  if (!hasCode(error, Code.CANCELLED, Code.DISCONNECTED)) toast("error", errorText(error));
}
