import { control } from "./connection.js";
import { report } from "./toasts.js";

/** @typedef {{text: string, hint: string, description: string, plugin: string}} SlashCommand */

/**
 * @param {api.Command} command
 * @returns {SlashCommand[]} It and its subcommands.
 */
function flatten(command, prefix = "/", plugin = command.extensionName) {
  const text = prefix + command.name;
  return [
    { text, hint: command.argsHint, description: command.description, plugin },
    ...command.subcommands.flatMap((subcommand) => flatten(subcommand, `${text} `, plugin)),
  ];
}

/** The session's plugins and commands, kept current. Fires `change`. */
export class Catalog extends EventTarget {
  /** @type {api.Plugin[]} */
  plugins = [];
  /** @type {SlashCommand[]} */
  commands = [];
  #session;
  #asked = 0;
  #loading = false;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    super();
    this.#session = session;
  }

  /** @param {api.Event} event */
  handle(event) {
    if (event.snapshot || event.pluginsChanged) this.refresh();
  }

  /** Changes come in bursts, so those that arrive during one listing share the next. */
  async refresh() {
    this.#asked++;
    if (this.#loading) return;
    this.#loading = true;
    for (let served = 0; served !== this.#asked;) {
      served = this.#asked;
      await this.#load().catch((error) => served === this.#asked && report(error));
    }
    this.#loading = false;
  }

  async #load() {
    const request = { sessionId: this.#session.id };
    const [{ plugins }, { commands }] = await Promise.all([
      control.call("ListPlugins", request),
      control.call("ListCommands", request),
    ]);
    this.plugins = plugins;
    this.commands = commands.flatMap((command) => flatten(command));
    this.dispatchEvent(new Event("change"));
  }
}
