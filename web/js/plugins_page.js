import { control, errorText } from "./connection.js";
import { fill, h, refill } from "./dom.js";
import { noteEntry } from "./entries.js";
import { count } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { markdown } from "./markdown.js";
import { button } from "./modal.js";
import { address } from "./route.js";
import { report, toast } from "./toasts.js";
import { toolDetails } from "./tool_schema.js";

/** @param {string} state */
function badge(state) {
  return h("span", { class: "badge", "data-state": state }, state);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} content With none, there is no section.
 * @param {HTMLElement} [action]
 */
function section(title, content, action) {
  const heading = h("header", {}, h("h3", {}, title), action);
  return content.length > 0 && h("section", { "aria-label": title }, heading, content);
}

/** @param {api.Plugin} plugin */
function facts({ file, pid, protocol, restarts, scope, capabilities, guard }) {
  const pairs = {
    File: file,
    Process: pid > 0 && `${pid}, one per ${scope}`,
    Protocol: protocol > 0 && String(protocol),
    Restarts: String(restarts),
    "When it fails": guard ? "It blocks what it would have judged" : "It is skipped",
    Capabilities: capabilities.join(", "),
  };
  const cells = Object.entries(pairs).flatMap(([name, value]) =>
    value ? [h("dt", {}, name), h("dd", {}, value)] : [],
  );
  return h("dl", "pairs", cells);
}

/** @param {import("./catalog.js").SlashCommand} command */
function commandRow({ text, hint, description }) {
  return h("div", "item", h("code", {}, `${text} ${hint}`.trim()), h("span", {}, description));
}

/**
 * An element that is filled when its text arrives.
 * @param {Promise<api.Text>} call
 * @param {(text: string) => HTMLElement} draw
 */
function awaited(call, draw) {
  const element = h("div");
  call.then(
    ({ text }) => fill(element, draw(text)),
    (error) => fill(element, noteEntry("warn", errorText(error))),
  );
  return element;
}

/** @param {string} file Empty for the whole log. */
function logSection(file) {
  const log = h("div", { class: "log", tabindex: 0 });
  /** @param {string} text */
  const draw = (text) => h("pre", {}, text.trimEnd() || "Nothing has been logged.");
  const load = () => fill(log, awaited(control.call("Logs", { plugin: file }), draw));
  load();
  return section("Log", [log], iconButton("reload", "Refresh the log", load));
}

/** Each plugin's state, tools, commands, docs and log. With none chosen, taud's own. */
export class PluginsPage {
  #list = h("nav", { class: "plugin-list", "aria-label": "Plugins" });
  #detail = h("div", "plugin-detail");
  #notices = h("div", "notices");
  #summary = h("p", "faint");
  #reloadButton = h(
    "button",
    { class: "button", onclick: () => this.reload() },
    icon("reload"),
    "Reload",
  );
  element = h(
    "div",
    { class: "page", hidden: true },
    h("header", {}, h("div", {}, h("h2", {}, "Plugins"), this.#summary), this.#reloadButton),
    this.#notices,
    h("div", "split", this.#list, this.#detail),
  );

  #session;
  #catalog;
  #chosen = "";

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./catalog.js").Catalog} catalog
   */
  constructor(session, catalog) {
    this.#session = session;
    this.#catalog = catalog;
    catalog.addEventListener("change", () => this.element.hidden || this.show(this.#chosen));
  }

  /** @param {string} file */
  async show(file) {
    this.#chosen = file;
    if (!this.#session.info) return;
    try {
      const tools = await control.call("ListTools", { sessionId: this.#session.id });
      if (file === this.#chosen) this.#draw(tools.tools, tools.notices);
    } catch (error) {
      report(error);
    }
  }

  async reload() {
    if (this.#reloadButton.ariaBusy) return;
    this.#reloadButton.ariaBusy = "true";
    try {
      const { notices, failed } = await control.call("Reload", {});
      const notes = notices.map(({ level, text, source }) => noteEntry(level, text, source));
      fill(this.#notices, notes);
      if (failed) toast("warn", "The reload met problems.");
      else toast("info", "Plugins reloaded.");
      await this.#catalog.refresh();
    } catch (error) {
      report(error);
    }
    this.#reloadButton.ariaBusy = null;
  }

  /**
   * @param {api.Tool[]} tools
   * @param {api.Notice[]} notices
   */
  #draw(tools, notices) {
    const { plugins, commands } = this.#catalog;
    const plugin = plugins.find(({ file }) => file === this.#chosen);
    const ready = plugins.filter(({ state }) => state === "ready").length;
    this.#summary.textContent = `${ready} of ${plugins.length} ready · ${count(tools.length, "tool")}`;

    /** @type {(label: string, entry?: api.Plugin) => HTMLElement} */
    const row = (label, entry) => {
      const href = address("plugins", entry?.file);
      const link = { class: "row", href, "aria-current": entry === plugin && "page" };
      const mark = entry ? badge(entry.state) : h("small", {}, "built in");
      return h("a", { ...link, "data-key": href }, h("span", {}, label), mark);
    };
    refill(this.#list, row("taud"), ...plugins.map((each) => row(each.name || each.file, each)));

    const name = plugin ? plugin.name || plugin.file : "";
    const docs = { path: `plugins/${name}.md` };
    refill(
      this.#detail,
      plugin ? this.#heading(name, plugin) : h("header", {}, h("h2", {}, "taud")),
      plugin?.error && noteEntry("error", plugin.error),
      notices
        .filter(({ source }) => source === name)
        .map(({ level, text }) => noteEntry(level, text)),
      plugin && facts(plugin),
      section("Tools", tools.filter((tool) => tool.plugin === name).map(toolDetails)),
      section("Commands", commands.filter((command) => command.plugin === name).map(commandRow)),
      plugin?.hasDocs && section("Docs", [awaited(control.call("Docs", docs), markdown)]),
      logSection(plugin?.file ?? ""),
    );
  }

  /**
   * @param {string} name
   * @param {api.Plugin} plugin
   */
  #heading(name, { file, state, scope }) {
    /** @param {string} verb */
    const action = (verb) =>
      button(verb, () =>
        control
          .call("ManagePlugin", { plugin: file, action: `ACTION_${verb.toUpperCase()}` })
          .then(({ summary }) => toast("info", summary))
          .then(() => this.#catalog.refresh(), report),
      );
    const verbs = state === "disabled" ? ["Enable"] : ["Restart", "Disable"];
    const actions = scope === "session" ? [] : verbs.map(action);
    return h("header", {}, h("h2", {}, name), badge(state), h("span", "spacer"), actions);
  }
}
