import { disclosure, fill, h } from "./dom.js";
import { count, duration, parseObject, valueText, withoutColours } from "./format.js";
import { icon } from "./icons.js";
import { drawing } from "./styled.js";

const PREVIEW_LINES = 3;
const PROGRESS_LINES = 8;
const PROGRESS_LENGTH = 4000;
const BRIEF_LENGTH = 200;

/** @param {string} json A call's arguments. */
function brief(json) {
  const values = parseObject(json);
  if (!values) return json;
  const main = values.command ?? values.path;
  if (typeof main === "string") return main;
  const pairs = Object.entries(values).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return pairs.join(", ");
}

/**
 * @param {string} name
 * @param {string} json
 * @param {api.Rendering | undefined} rendering
 */
function callLine(name, json, rendering) {
  const call = drawing(rendering) ?? h("span", {}, brief(json).slice(0, BRIEF_LENGTH));
  return h("span", "call", h("b", {}, name), call);
}

/** @param {string} json */
function argumentList(json) {
  const values = parseObject(json);
  if (!values) return json && h("pre", {}, json);
  const cells = Object.entries(values).flatMap(([key, value]) => [
    h("dt", {}, key),
    h("dd", {}, valueText(value)),
  ]);
  return cells.length > 0 && h("dl", "pairs", cells);
}

/** @param {string} text */
function preview(text) {
  const lines = text.trimEnd().split("\n");
  const more = lines.length - PREVIEW_LINES;
  const shown = lines.slice(0, PREVIEW_LINES).map((line) => line.slice(0, BRIEF_LENGTH));
  return h("pre", {}, shown.join("\n"), more > 0 && h("small", {}, count(more, "more line")));
}

/** @param {NonNullable<api.Message["block"]>} block */
function blockLine({ plugin, reason, failure }) {
  const verdict = failure ? `Blocked because ${plugin} failed` : `Blocked by ${plugin}`;
  return h("p", "verdict", h("b", {}, verdict), " ", reason);
}

/** @param {api.Message} result */
export function toolCard(result) {
  const { block, isError, rendering, toolArguments } = result;
  const text = withoutColours(result.content);
  const state = block ? "blocked" : isError ? "error" : "check";
  const summary = [
    icon(state),
    callLine(result.toolName, toolArguments, result.callRendering),
    h("small", {}, !block && duration(result.durationMs)),
    block ? blockLine(block) : text && h("div", "preview", drawing(rendering) ?? preview(text)),
  ];
  const card = disclosure("tool", summary, () => [
    argumentList(toolArguments),
    drawing(rendering, true) ?? h("pre", { tabindex: 0 }, text || "No output."),
  ]);
  card.dataset.state = state === "check" ? "done" : state;
  return card;
}

/** The card of a tool that is running. Its owner calls `tick` to move its clock. */
export class RunningCard {
  #summary = h("div", "summary");
  #clock = h("small");
  #statusLine = h("div");
  #outputLines = h("div");
  #progress = h("pre", "preview", this.#outputLines, this.#statusLine);
  #output = "";
  #started;
  element = h("div", { class: "tool", "data-state": "running" }, this.#summary);

  /** @param {api.RunningTool} tool */
  constructor(tool) {
    this.#started = performance.now() - tool.elapsedMs;
    this.#progress.hidden = true;
    this.draw(tool);
    this.tick();
  }

  /** @param {api.RunningTool} tool */
  draw(tool) {
    const call = callLine(tool.name, tool.arguments, tool.rendering);
    fill(this.#summary, icon("spinner"), call, this.#clock, this.#progress);
  }

  /** @param {api.ToolProgress} progress */
  report({ text, append }) {
    this.#progress.hidden = false;
    if (append) {
      this.#output = (this.#output + text).slice(-PROGRESS_LENGTH);
      const lines = withoutColours(this.#output).trimEnd().split("\n");
      this.#outputLines.textContent = lines.slice(-PROGRESS_LINES).join("\n");
    } else {
      this.#statusLine.textContent = withoutColours(text).slice(0, PROGRESS_LENGTH);
    }
  }

  tick() {
    this.#clock.textContent = `${Math.floor((performance.now() - this.#started) / 1000)} s`;
  }
}
