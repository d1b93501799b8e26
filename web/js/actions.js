import { Code, control, errorText, hasCode } from "./connection.js";
import { commandEntry, noteEntry } from "./entries.js";
import { report } from "./toasts.js";

/**
 * Sends prompts and commands, and shows what comes of them. Fires `change` when `busy` may have,
 * and `cancel` when it stops a turn, which drops the queued messages.
 */
export class Actions extends EventTarget {
  /** @type {Set<AbortController>} */
  #commands = new Set();
  #session;
  #transcript;

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./transcript.js").Transcript} transcript
   */
  constructor(session, transcript) {
    super();
    this.#session = session;
    this.#transcript = transcript;
  }

  get busy() {
    return this.#session.running || this.#commands.size > 0;
  }

  /**
   * @param {string} text
   * @param {boolean} followUp During a turn, wait for its end rather than steer it.
   * @returns {Promise<boolean>} False if the user may want the text back.
   */
  async submit(text, followUp = false) {
    const call = new AbortController();
    const isCommand = text.trimStart().startsWith("/");
    if (isCommand) this.#commands.add(call);
    this.dispatchEvent(new Event("change"));
    this.#transcript.follow();
    try {
      await this.#session.attach();
      const sessionId = this.#session.id;
      const delivery = followUp ? "DELIVERY_FOLLOW_UP" : "DELIVERY_STEER";
      const result = await control.call("Submit", { sessionId, text, delivery }, call.signal);
      if (sessionId === this.#session.id) await this.#conclude(text, result);
      return true;
    } catch (error) {
      const cancelled = hasCode(error, Code.CANCELLED);
      const source = isCommand ? text.trim().split(/\s/)[0] : "";
      this.#transcript.add(() => noteEntry(cancelled ? "info" : "error", errorText(error), source));
      return cancelled || isCommand;
    } finally {
      this.#commands.delete(call);
      this.dispatchEvent(new Event("change"));
    }
  }

  cancel() {
    for (const command of this.#commands) command.abort();
    if (!this.#session.running) return;
    this.dispatchEvent(new Event("cancel"));
    control.call("Cancel", { sessionId: this.#session.id }).catch(report);
  }

  /**
   * @param {string} text
   * @param {api.Submitted} result
   */
  async #conclude(text, result) {
    if (result.next === "NEXT_NEW") return this.#session.switchTo("");
    if (result.next === "NEXT_RESUME") return this.#session.switchTo(result.resumeSessionId);
    if (result.next === "NEXT_QUIT") {
      await this.#session.leave("quit");
      this.#transcript.add(() => noteEntry("info", "You left the session. A message reopens it."));
    } else if (!result.turn || result.output || result.view) {
      this.#transcript.add(() => commandEntry(text, result));
    }
  }
}
