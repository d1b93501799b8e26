import { disclosure, h } from "./dom.js";
import { parseObject, valueText } from "./format.js";
import { codeBlock } from "./markdown.js";
import { tableWidget } from "./widgets.js";

/** @typedef {{type?: unknown, enum?: unknown, description?: unknown} | null} Property */

/** @param {Record<string, unknown>} schema */
function parameterTable({ properties, required }) {
  const rows = Object.entries(properties ?? {}).map(([name, value]) => {
    const property = /** @type {Property} */ (value);
    const type = [property?.enum ?? property?.type ?? "any"].flat().map(valueText).join(" | ");
    const optional = !(Array.isArray(required) && required.includes(name));
    const description = valueText(property?.description ?? "");
    return { cells: [name, optional ? `${type}, optional` : type, description] };
  });
  if (rows.length === 0) return h("p", "faint", "It names no arguments.");
  return tableWidget({ headers: ["Argument", "Type", "Description"], rows });
}

/**
 * A tool's name and description, which opens to its arguments and their schema.
 * @param {api.Tool} tool
 */
export function toolDetails({ id, name, description, inputSchema }) {
  const summary = [h("code", {}, name), h("span", {}, description)];
  return disclosure("item", summary, () => {
    const schema = parseObject(inputSchema) ?? {};
    return [parameterTable(schema), codeBlock(valueText(schema), id)];
  });
}
