// The address says what is shown: `?session=ID#view/item`. A link within a session is a bare
// fragment, and reloading the page comes back to the same place.

/** @typedef {"chat" | "trace" | "plugins"} ViewName */

export function currentRoute() {
  const [view, item = ""] = location.hash.slice(1).split("/");
  return {
    session: new URLSearchParams(location.search).get("session") ?? "",
    view: /** @type {ViewName} */ (view === "trace" || view === "plugins" ? view : "chat"),
    item: new URLSearchParams(`item=${item}`).get("item") ?? "",
  };
}

/**
 * @param {ViewName} view
 * @param {string | number} item A plugin's file, or a turn.
 */
export function address(view, item = "") {
  return item ? `#${view}/${encodeURIComponent(item)}` : `#${view}`;
}

/** @param {string} id */
export function sessionAddress(id) {
  return `?session=${encodeURIComponent(id)}`;
}

/**
 * @param {ViewName} view
 * @param {string | number} item
 */
export function show(view, item = "") {
  location.hash = address(view, item);
}
