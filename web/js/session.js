import { Code, control, hasCode } from "./connection.js";
import { report, toast } from "./toasts.js";

/** The session that the page shows. Listeners get its events, a snapshot first on each attach. */
export class Session {
  /** Empty until a new session has its snapshot. */
  id = "";
  /** @type {api.SessionInfo | undefined} */
  info;
  running = false;

  /** @type {((event: api.Event) => void)[]} */
  #listeners = [];
  #clientId = "";
  #asking = new Set();
  #stream = new AbortController();
  /** @type {Promise<void> | undefined} */
  #attached;
  /** @type {Promise<unknown>} */
  #lastSwitch = Promise.resolve();

  /** @param {{handle(event: api.Event): void}[]} listeners */
  listen(...listeners) {
    for (const listener of listeners) this.#listeners.push((event) => listener.handle(event));
  }

  /**
   * Attaches unless it is attached, and waits for the snapshot.
   * @param {string} reason For session_start.
   */
  attach(reason = "") {
    this.#attached ??= new Promise((resolve, reject) => {
      const stream = (this.#stream = new AbortController());
      const request = { sessionId: this.id, frontend: "FRONTEND_FULL", reason };
      /** @type {(error: unknown) => void} */
      let fail = reject;
      /** @param {api.Event} event */
      const receive = (event) => {
        this.#receive(event);
        resolve();
        fail = report;
      };
      control
        .stream("Attach", request, receive, stream.signal)
        .finally(() => {
          if (this.#stream === stream) this.#attached = undefined;
        })
        .catch((error) => {
          if (!hasCode(error, Code.NOT_FOUND) || !this.id) return fail(error);
          toast("info", "That session is gone, so this is a new one.");
          this.id = "";
          resolve(this.attach());
        });
    });
    return this.#attached;
  }

  /**
   * Goes to another session. One that is at work is left open, so that its turn goes on.
   * @param {string} id Empty for a new one.
   */
  switchTo(id) {
    const reason = id ? "resume" : "new";
    const done = this.#lastSwitch.then(async () => {
      await this.leave(this.running || this.#asking.size > 0 ? "" : reason);
      this.id = id;
      await this.attach(reason);
    });
    this.#lastSwitch = done.catch(() => {});
    return done;
  }

  /** @param {string} reason As in DetachRequest. */
  async leave(reason) {
    const stream = this.#stream;
    if (this.#attached && this.#clientId) {
      const request = { sessionId: this.id, clientId: this.#clientId, reason };
      this.#clientId = "";
      await control.call("Detach", request).catch(report);
    }
    stream.abort();
    if (this.#stream === stream) this.#attached = undefined;
  }

  /** @param {api.Event} event */
  #receive(event) {
    const { snapshot } = event;
    if (snapshot) {
      this.id = snapshot.session.id;
      this.running = snapshot.session.running;
      this.#clientId = snapshot.clientId;
      this.#asking = new Set(snapshot.dialogs.map((dialog) => dialog.id));
    }
    this.info = snapshot?.session ?? event.session ?? this.info;
    if (event.turnStarted) this.running = true;
    if (event.idle) this.running = false;
    if (event.dialog) this.#asking.add(event.dialog.id);
    if (event.dialogClosed) this.#asking.delete(event.dialogClosed);
    for (const listener of this.#listeners) listener(event);
  }
}
