import { h } from "./dom.js";

/**
 * Opens a modal dialog, which leaves the page when it is closed.
 * @param {string} className
 * @param {string} label
 * @param {import("./dom.js").Child[]} children
 */
export function openModal(className, label, ...children) {
  const dialog = h("dialog", { class: className, "aria-label": label }, children);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {import("./dom.js").Attributes} attributes
 */
export function button(label, onclick, attributes = {}) {
  const base = { type: "button", class: "button", "data-key": label };
  return h("button", { ...base, onclick, ...attributes }, label);
}
