import { h } from "./dom.js";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5z";

// Strokes on a grid of 16 by 16.
const PATHS = {
  blocked: `${RING}M3.6 3.6l8.8 8.8`,
  check: "M3 8.5l3.25 3.25L13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M5.75 5.75h8v8h-8zM10.25 3.5V2.25h-8v8H3.5",
  dot: "M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  download: "M8 2v8.5M4.5 7L8 10.5 11.5 7M2.75 13.5h10.5",
  error: `${RING}M6 6l4 4M10 6l-4 4`,
  down: "M8 3v10M3.5 8.5L8 13l4.5-4.5",
  info: `${RING}M8 7.5V11M8 5v.1`,
  left: "M10 3.5L5.5 8l4.5 4.5",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  plus: "M8 3v10M3 8h10",
  reload: "M13.25 9.25a5.4 5.4 0 1 1-.9-4.5M13 1.75v3.5H9.5",
  right: "M6 3.5L10.5 8 6 12.5",
  search: "M7 2.25a4.75 4.75 0 1 0 0 9.5 4.75 4.75 0 0 0 0-9.5zM10.5 10.5l3.25 3.25",
  send: "M8 13V3M3.5 7.5L8 3l4.5 4.5",
  spinner: "M8 2.25A5.75 5.75 0 1 1 2.25 8",
  stop: "M4.75 4.75h6.5v6.5h-6.5z",
  theme: "M6.5 2.25a6 6 0 1 0 7.25 7.25A5.2 5.2 0 0 1 6.5 2.25z",
  trash: "M2.75 4.25h10.5M6.25 4V2.25h3.5V4M4 4.5l.6 9.25h6.8L12 4.5",
  warn: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return svg;
}

/** @param {string} level Of a notice. */
export function levelIcon(level) {
  return icon(level === "error" || level === "warn" ? level : "info");
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function iconButton(name, label, onclick) {
  const attributes = { type: "button", title: label, "aria-label": label, "data-key": label };
  return h("button", { class: "icon-button", ...attributes, onclick }, icon(name));
}

/** @param {string} text */
export function copyButton(text) {
  const button = iconButton("copy", "Copy", async () => {
    await navigator.clipboard.writeText(text);
    button.replaceChildren(icon("check"));
    setTimeout(() => button.replaceChildren(icon("copy")), 1500);
  });
  return button;
}
