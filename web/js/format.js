const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** @param {number} number */
export function compact(number) {
  return COMPACT.format(number).toLowerCase();
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1000) return `${Number(ms.toFixed(ms < 10 ? 1 : 0))} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

/** @param {string} timestamp */
export function age(timestamp) {
  const minutes = Math.floor((Date.now() - Date.parse(timestamp)) / 60_000);
  if (!(minutes >= 1)) return "now";
  if (minutes < 60) return `${minutes}m`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h`;
  return new Date(timestamp).toLocaleDateString("en", { month: "short", day: "numeric" });
}

/**
 * @param {string} text
 * @returns {Record<string, unknown> | null} Null unless the text is a JSON object.
 */
export function parseObject(text) {
  try {
    const value = JSON.parse(text);
    return value?.constructor === Object ? value : null;
  } catch {
    return null;
  }
}

/**
 * A string as it is, and anything else as indented JSON.
 * @param {unknown} value
 */
export function valueText(value) {
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

/**
 * Output that was written for a terminal, without its colour sequences.
 * @param {string} text
 */
export function withoutColours(text) {
  // eslint-disable-next-line no-control-regex
  return text.replace(/\x1b\[[0-9;]*[mK]/g, "");
}

/** @param {api.SessionInfo | undefined} session */
export function sessionTitle(session) {
  return session?.title || "New session";
}
