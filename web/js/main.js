// Puts the page together: its parts, the address, and the keys that work everywhere.

import { Actions } from "./actions.js";
import { Catalog } from "./catalog.js";
import { Composer } from "./composer.js";
import { control } from "./connection.js";
import { Dialogs } from "./dialogs.js";
import { Docks } from "./docks.js";
import { h } from "./dom.js";
import { sessionTitle } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { KeyForwarder } from "./key_forwarder.js";
import { togglePalette } from "./palette.js";
import { PluginsPage } from "./plugins_page.js";
import { address, currentRoute, sessionAddress, show } from "./route.js";
import { Session } from "./session.js";
import { Sidebar } from "./sidebar.js";
import { StatusLine } from "./status_line.js";
import { restoreTheme, toggleTheme } from "./theme.js";
import { report, toast, toasts } from "./toasts.js";
import { TracePage } from "./trace_page.js";
import { Transcript } from "./transcript.js";

const session = new Session();
const catalog = new Catalog(session);
const transcript = new Transcript();
const actions = new Actions(session, transcript);
const composer = new Composer(catalog, actions);
const statusLine = new StatusLine(catalog);
const docks = new Docks();
const sidebar = new Sidebar(session, openSession, openPalette);
const trace = new TracePage(session);
const plugins = new PluginsPage(session, catalog);

const footer = h("div", "column", docks.above, composer.element, docks.below, statusLine.element);
const stage = h("div", "stage", docks.main, transcript.element, footer);
const views = {
  chat: h("div", "chat", stage, docks.rail),
  trace: trace.element,
  plugins: plugins.element,
};
const tabs = {
  chat: h("a", { href: address("chat") }, "Chat"),
  trace: h("a", { href: address("trace") }, "Trace"),
  plugins: h("a", { href: address("plugins") }, "Plugins"),
};
const title = h("h1");
const offline = h(
  "div",
  { class: "offline", role: "alert", hidden: true },
  icon("spinner"),
  h(
    "span",
    {},
    "Reconnecting. If taud was restarted, run ",
    h("code", {}, "tauctl web"),
    " again.",
  ),
);

/** @param {boolean} open */
function setDrawer(open) {
  document.body.classList.toggle("drawer-open", open);
  if (open) sidebar.element.querySelector("button")?.focus();
}

/** @param {string} id Empty for a new session. */
async function openSession(id) {
  show("chat");
  setDrawer(false);
  if (!id || id !== session.id) await session.switchTo(id).catch(report);
  composer.field.focus();
}

/** @param {import("./catalog.js").SlashCommand} command */
function runCommand({ text, hint }) {
  show("chat");
  followRoute();
  if (hint) composer.set(`${text} `);
  else actions.submit(text);
}

function openPalette() {
  setDrawer(false);
  togglePalette([
    { label: "New session", choose: () => openSession("") },
    { label: "Show the chat", choose: () => show("chat") },
    { label: "Show the trace", choose: () => show("trace") },
    { label: "Show the plugins", choose: () => show("plugins") },
    { label: "Switch theme", choose: toggleTheme },
    ...catalog.commands.map((command) => ({
      label: command.text,
      hint: command.hint,
      detail: command.description,
      choose: () => runCommand(command),
    })),
    ...sidebar.sessions.map((stored) => ({
      label: sessionTitle(stored),
      detail: `Session in ${stored.cwd}`,
      choose: () => openSession(stored.id),
    })),
  ]);
}

function followRoute() {
  const { view, item } = currentRoute();
  for (const [name, element] of Object.entries(views)) element.hidden = name !== view;
  for (const [name, tab] of Object.entries(tabs)) tab.ariaCurrent = name === view ? "page" : null;
  if (view === "chat") composer.field.focus();
  if (view === "trace") trace.show(Number(item) || 0);
  if (view === "plugins") plugins.show(item);
}

/** @param {api.Event} event */
function handle({ snapshot, session: info, notice }) {
  if (snapshot) history.replaceState(null, "", sessionAddress(session.id) + location.hash);
  if (snapshot || info) {
    title.textContent = sessionTitle(session.info);
    document.title = `${title.textContent} · taud`;
  }
  if (notice && !notice.diagnostic) toast(notice.level, notice.text, notice.source);
}

/** @param {KeyboardEvent} event */
function press(event) {
  const { key, ctrlKey, metaKey, target } = event;
  if (key === "k" && (ctrlKey || metaKey)) {
    event.preventDefault();
    openPalette();
  } else if (event.defaultPrevented || document.querySelector("dialog")) {
    return;
  } else if (key === "Escape" && document.body.matches(".drawer-open")) {
    setDrawer(false);
  } else if (key === "Escape" || (key === "c" && ctrlKey && !hasSelection())) {
    actions.cancel();
  } else if (/^\S$/.test(key) && !ctrlKey && !metaKey && target !== composer.field) {
    composer.field.focus();
  }
}

function hasSelection() {
  const { selectionStart, selectionEnd } = composer.field;
  return selectionStart !== selectionEnd || !getSelection()?.isCollapsed;
}

const menu = iconButton("menu", "Show sessions", () => setDrawer(true));
const tabBar = h("nav", { class: "tabs", "aria-label": "Views" }, Object.values(tabs));
document.body.append(
  sidebar.element,
  h("div", { class: "scrim", onclick: () => setDrawer(false) }),
  h("main", {}, h("header", "top", menu, title, tabBar), offline, Object.values(views)),
  toasts,
);

session.listen({ handle }, catalog, transcript, composer, statusLine, docks, sidebar, trace);
session.listen(new Dialogs(composer), new KeyForwarder(session, composer, stage));
session.id = currentRoute().session;
addEventListener("keydown", press);
addEventListener("hashchange", followRoute);
addEventListener("popstate", () => {
  const wanted = currentRoute().session;
  if (wanted && wanted !== session.info?.id) session.switchTo(wanted).catch(report);
});
restoreTheme();
followRoute();
control.open((online) => {
  offline.hidden = online;
  if (online) session.attach().catch(report);
});
