import { control } from "./connection.js";
import { h, refill } from "./dom.js";
import { age, sessionTitle } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { button, openModal } from "./modal.js";
import { sessionAddress } from "./route.js";
import { toggleTheme } from "./theme.js";
import { report } from "./toasts.js";

const MAX_LISTED = 200;

/** @param {api.SessionInfo} session */
async function exportSession({ id }) {
  const { text } = await control.call("ExportSession", { sessionId: id });
  const href = URL.createObjectURL(new Blob([text]));
  h("a", { href, download: `session-${id.slice(0, 8)}.jsonl` }).click();
  URL.revokeObjectURL(href);
}

/** The stored sessions, newest first. At phone width it is a drawer. */
export class Sidebar {
  /** @type {api.SessionInfo[]} */
  sessions = [];
  #list = h("ul", "sessions");
  #session;
  #open;
  element;

  /**
   * @param {import("./session.js").Session} session
   * @param {(id: string) => Promise<void>} open Goes to a session, or to a new one.
   * @param {() => void} openPalette
   */
  constructor(session, open, openPalette) {
    this.#session = session;
    this.#open = open;
    const shortcut = h("kbd", {}, navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K");
    this.element = h(
      "nav",
      { class: "sidebar", "aria-label": "Sessions" },
      h(
        "header",
        {},
        h("img", { src: "icon.svg", alt: "" }),
        h("b", {}, "taud"),
        iconButton("theme", "Switch theme", toggleTheme),
      ),
      h("button", { class: "row", onclick: () => open("") }, icon("plus"), "New session"),
      h("button", { class: "row", onclick: openPalette }, icon("search"), "Search", shortcut),
      h("h2", {}, "Sessions"),
      this.#list,
    );
    addEventListener("focus", () => this.refresh());
  }

  /** @param {api.Event} event */
  handle({ snapshot, message, idle }) {
    if (snapshot || idle || message?.role === "user") this.refresh();
  }

  async refresh() {
    try {
      this.sessions = (await control.call("ListSessions", {})).sessions;
      const rows = this.sessions.slice(0, MAX_LISTED).map((session) => this.#row(session));
      refill(this.#list, rows);
    } catch (error) {
      report(error);
    }
  }

  /** @param {api.SessionInfo} session */
  #row(session) {
    const { id } = session;
    const title = sessionTitle(session);
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.#open(id);
    };
    const current = id === this.#session.id && "page";
    const link = { href: sessionAddress(id), "aria-current": current, "data-key": id, onclick };
    return h(
      "li",
      { title: `${title}\n${session.cwd}` },
      h(
        "a",
        { class: "row", ...link },
        h("span", {}, title),
        h("small", {}, session.running ? icon("spinner") : age(session.updatedAt)),
      ),
      h(
        "span",
        "row-actions",
        iconButton("download", `Export ${title}`, () => exportSession(session).catch(report)),
        iconButton("trash", `Delete ${title}`, () => this.#confirmDelete(session)),
      ),
    );
  }

  /** @param {api.SessionInfo} session */
  #confirmDelete(session) {
    const remove = async () => {
      modal.close();
      if (session.id === this.#session.id) await this.#open("");
      await control.call("DeleteSession", { sessionId: session.id }).catch(report);
      await this.refresh();
    };
    const modal = openModal(
      "question",
      "Delete this session?",
      h("h2", {}, "Delete this session?"),
      h("p", {}, `“${sessionTitle(session)}” and its traces will be gone for good.`),
      h(
        "footer",
        {},
        button("Keep", () => modal.close(), { autofocus: true }),
        button("Delete", remove, { class: "button danger" }),
      ),
    );
  }
}
