import { h } from "./dom.js";
import { count } from "./format.js";
import { enumWord, styledLines } from "./styled.js";
import { panel, panelFrame } from "./widgets.js";

/** The places where plugins keep panels and surfaces on screen. Each keeps its order of arrival. */
export class Docks {
  above = h("div", "slots above");
  below = h("div", "slots below");
  main = h("div", { class: "main-view", tabindex: 0 });
  #panels = h("div", "panels");
  #railLabel = h("summary");
  rail = h("details", { class: "rail", open: true }, this.#railLabel, this.#panels);

  /** @type {Map<string, HTMLElement>} */
  #shown = new Map();

  /** @param {api.Event} event */
  handle({ snapshot, panel, surface }) {
    if (snapshot) {
      for (const key of [...this.#shown.keys()]) this.#remove(key);
      for (const each of snapshot.panels) this.#setPanel(each);
      for (const each of snapshot.surfaces) this.#setSurface(each);
    }
    if (panel) this.#setPanel(panel);
    if (surface) this.#setSurface(surface);
    if (snapshot || panel || surface) {
      this.#railLabel.textContent = count(this.#panels.childElementCount, "panel");
    }
  }

  /** @param {api.Panel} update */
  #setPanel({ plugin, view, closed }) {
    const key = JSON.stringify(["panel", plugin, view.id]);
    if (closed) this.#remove(key);
    else this.#put(key, this.#panels, panel(view, plugin));
  }

  /** @param {api.PluginSurface} update */
  #setSurface({ plugin, surface, removed }) {
    const key = JSON.stringify(["surface", plugin, surface.key]);
    if (removed) return this.#remove(key);
    const lines = styledLines(surface.lines);
    switch (enumWord(surface.placement)) {
      case "sidebar":
        return this.#put(key, this.#panels, panelFrame(surface.title, plugin, lines));
      case "main":
        return this.#put(key, this.main, lines);
      case "below_prompt":
        return this.#put(key, this.below, lines);
      default:
        return this.#put(key, this.above, lines);
    }
  }

  /**
   * @param {string} key
   * @param {HTMLElement} dock
   * @param {HTMLElement} element
   */
  #put(key, dock, element) {
    const old = this.#shown.get(key);
    if (old?.parentNode === dock) dock.insertBefore(element, old);
    else dock.append(element);
    old?.remove();
    this.#shown.set(key, element);
  }

  /** @param {string} key */
  #remove(key) {
    this.#shown.get(key)?.remove();
    this.#shown.delete(key);
  }
}
