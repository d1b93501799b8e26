// The things that stand in a transcript.

import { disclosure, h } from "./dom.js";
import { count, withoutColours } from "./format.js";
import { levelIcon } from "./icons.js";
import { markdown } from "./markdown.js";
import { drawing } from "./styled.js";
import { toolCard } from "./tool_cards.js";
import { panel } from "./widgets.js";

/**
 * @param {() => HTMLElement} body
 * @param {boolean} open
 */
export function reasoningEntry(body, open) {
  return disclosure("aside reasoning", ["Reasoning"], body, open);
}

/**
 * @param {string} level
 * @param {string} text
 */
export function noteEntry(level, text, source = "") {
  const body = h("div", "text", source && h("b", {}, source), text);
  return h("div", { class: "note", "data-level": level }, levelIcon(level), body);
}

/**
 * @param {string} command As it was typed.
 * @param {api.Submitted} result
 */
export function commandEntry(command, { output, view }) {
  const text = withoutColours(output).trimEnd();
  return h(
    "div",
    "command",
    h("code", {}, command),
    text && h("pre", {}, text),
    view && panel(view),
  );
}

/** @param {api.Message} message */
function customEntry({ customType, content, rendering }) {
  const label = h("small", {}, customType);
  const lines = drawing(rendering) ?? markdown(content);
  if (!rendering?.expanded.length) return h("div", "custom", label, lines);
  return disclosure("custom", [label, lines], () => drawing(rendering, true));
}

/**
 * @param {api.Message} message
 * @param {boolean} showReasoning
 */
function replyEntry({ content, reasoning, finishReason }, showReasoning) {
  return h(
    "article",
    "reply",
    reasoning && reasoningEntry(() => markdown(reasoning), showReasoning),
    content && markdown(content),
    finishReason === "length" && noteEntry("warn", "The reply stopped at the token limit."),
  );
}

/**
 * @param {api.Message} message
 * @param {boolean} showReasoning
 */
export function messageEntry(message, showReasoning) {
  if (message.summarizes > 0) {
    const label = `Summary of ${count(message.summarizes, "earlier message")}`;
    return disclosure("aside", [label], () => markdown(message.content));
  }
  if (message.customType) return customEntry(message);
  if (message.role === "tool") return toolCard(message);
  if (message.role === "assistant") return replyEntry(message, showReasoning);
  if (message.role === "user") return h("article", "prompt", message.content);
  return noteEntry("info", message.content);
}
