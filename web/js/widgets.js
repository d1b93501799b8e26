import { h } from "./dom.js";
import { icon } from "./icons.js";
import { enumWord, styled } from "./styled.js";

const MAX_GAP = 8;

/** @type {Record<string, import("./icons.js").IconName>} */
const STATUS_ICONS = { running: "spinner", success: "check", failed: "error" };

/** @param {api.Widgets["stack"]} stack */
function stackWidget({ direction, children, gap }) {
  const attributes = { class: "stack", "data-direction": enumWord(direction) };
  const element = h("div", attributes, children.map(widget));
  element.style.setProperty("--gap", String(Math.min(Math.max(gap, 0), MAX_GAP)));
  return element;
}

/** @param {api.Widgets["keyValue"]} pairs */
function keyValueWidget({ entries }) {
  const cells = entries.flatMap(({ key, value, valueStyle }) => [
    h("dt", {}, key),
    styled(h("dd", {}, value), valueStyle),
  ]);
  return h("dl", "pairs", cells);
}

/** @param {api.Widgets["list"]} list */
function listWidget({ items, ordered, style }) {
  const children = items.map((item) => h("li", {}, item));
  return styled(h(ordered ? "ol" : "ul", {}, children), style);
}

/** @param {api.Widgets["table"]} table */
export function tableWidget({ headers, rows }) {
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const row = (tag, cells) => h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
  const head = headers.length > 0 && h("thead", {}, row("th", headers));
  const body = rows.map(({ cells }) => row("td", cells));
  return h("table", {}, head, h("tbody", {}, body));
}

/** @param {api.Widgets["progress"]} progress */
function progressWidget({ label, fraction, style }) {
  const known = Number(fraction) >= 0;
  const percent = known ? Math.round(Math.min(Number(fraction), 1) * 100) : undefined;
  const bar = h("i");
  if (known) bar.style.width = `${percent}%`;
  const track = { role: "progressbar", "aria-label": label, "aria-valuenow": percent };
  const parts = [h("span", {}, label), h("small", {}, known && `${percent}%`)];
  return styled(h("div", "progress", parts, h("div", track, bar)), style);
}

/** @param {api.Widgets["status"]} status */
function statusWidget({ state, label, detail }) {
  const word = enumWord(state);
  return h(
    "div",
    { class: "status", "data-state": word },
    icon(STATUS_ICONS[word] ?? "dot"),
    h("span", {}, label, " ", h("small", {}, detail)),
  );
}

/**
 * @param {api.Widget} kinds
 * @returns {HTMLElement | null} Null for a kind that the page does not know.
 */
function widget({ text, stack, keyValue, list, table, progress, divider, status }) {
  if (text) return styled(h("p", {}, text.text), text.style);
  if (stack) return stackWidget(stack);
  if (keyValue) return keyValueWidget(keyValue);
  if (list) return listWidget(list);
  if (table) return tableWidget(table);
  if (progress) return progressWidget(progress);
  if (divider) return h("div", { class: "divider", role: "separator" }, divider.label);
  if (status) return statusWidget(status);
  return null;
}

/**
 * A frame that names the plugin, so that its content cannot pass for taud's or another's.
 * @param {string} title
 * @param {string} plugin
 * @param {HTMLElement} content
 */
export function panelFrame(title, plugin, content) {
  const header = h("header", {}, h("h3", {}, title), h("small", {}, plugin));
  const attributes = { class: "panel", "aria-label": title || plugin };
  return h("section", attributes, (title || plugin) && header, content);
}

/** @param {api.View} view */
export function panel(view, plugin = "") {
  const content = h("div", "stack", view.widgets.map(widget));
  return styled(panelFrame(view.title, plugin, content), view.style);
}
