import { h } from "./dom.js";

const FLAGS = /** @type {const} */ (["bold", "dim", "italic", "underline"]);
const HEX = /^#[0-9a-f]{6}$/i;

/**
 * Applies a plugin's style. widgets.css keeps its own colours legible in both themes.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {api.Style | undefined} style
 */
export function styled(element, style) {
  if (!style) return element;
  if (style.tone !== "TONE_DEFAULT") element.dataset.tone = enumWord(style.tone);
  element.classList.add(...FLAGS.filter((flag) => style[flag]));
  for (const [name, colour] of Object.entries({ fg: style.fgHex, bg: style.bgHex })) {
    if (!HEX.test(colour)) continue;
    element.classList.add(`own-${name}`);
    element.style.setProperty(`--own-${name}`, colour);
  }
  return element;
}

/**
 * `TONE_WARN` gives `warn`.
 * @param {string | number} value A number, if the plugin knows more values than taud.
 */
export function enumWord(value) {
  return String(value)
    .replace(/^[A-Z]+_/, "")
    .toLowerCase();
}

/** @param {api.Line[]} lines */
export function styledLines(lines) {
  /** @param {api.Line} line */
  const spans = (line) => line.spans.map((span) => styled(h("span", {}, span.text), span.style));
  return h(
    "div",
    "lines",
    lines.map((line) => h("div", {}, spans(line))),
  );
}

/**
 * @param {api.Rendering | undefined} rendering
 * @returns {HTMLElement | null} Null if the plugin drew nothing.
 */
export function drawing(rendering, expanded = false) {
  if (!rendering?.lines.length) return null;
  return styledLines(expanded && rendering.expanded.length ? rendering.expanded : rendering.lines);
}
