import { h } from "./dom.js";
import { count } from "./format.js";

const CONTEXT_LINES = 2;
// Comparing takes time that grows with the square of the number of pieces.
const MAX_PIECES = 2000;

/**
 * @param {string[]} before
 * @param {string[]} after
 * @returns {DiffPart[]}
 */
function compare(before, after) {
  if (before.length + after.length <= MAX_PIECES) return Diff.diffArrays(before, after);
  return [
    { value: before, removed: true },
    { value: after, added: true },
  ];
}

/**
 * One side of a replaced passage, with the words that differ marked.
 * @param {"del" | "ins"} tag
 * @param {DiffPart[]} words
 */
function side(tag, words) {
  const own = words.filter((part) => !(tag === "del" ? part.added : part.removed));
  const pieces = own.map(({ value, added, removed }) =>
    added || removed ? h("mark", {}, value.join("")) : value.join(""),
  );
  return h(tag, {}, pieces);
}

/** @param {string[]} lines */
function unchanged(lines) {
  const hidden = lines.length - 2 * CONTEXT_LINES;
  if (hidden < 2) return [h("div", {}, lines.join("\n"))];
  return [
    h("div", {}, lines.slice(0, CONTEXT_LINES).join("\n")),
    h("small", {}, count(hidden, "unchanged line")),
    h("div", {}, lines.slice(-CONTEXT_LINES).join("\n")),
  ];
}

/**
 * @param {string} before
 * @param {string} after
 */
export function diff(before, after) {
  /** @param {string} text */
  const lines = (text) => (text ? text.split("\n") : []);
  /** @param {DiffPart} part */
  const words = (part) => part.value.join("\n").match(/[\p{L}\p{N}_]+|[^]/gu) ?? [];

  const parts = compare(lines(before), lines(after)).filter((part) => part.value.length > 0);
  const rows = parts.flatMap((part, index) => {
    if (part.removed && parts[index + 1]?.added) {
      const replaced = compare(words(part), words(parts[index + 1]));
      return [side("del", replaced), side("ins", replaced)];
    }
    if (part.added && parts[index - 1]?.removed) return [];
    if (part.added || part.removed)
      return [h(part.added ? "ins" : "del", {}, part.value.join("\n"))];
    return unchanged(part.value);
  });
  return h("div", "diff", rows);
}
