import { fill, h, refill } from "./dom.js";
import { compact } from "./format.js";
import { icon } from "./icons.js";
import { address } from "./route.js";

/** @param {api.SessionInfo} session */
function usageFacts({ usage, contextTokens, contextWindow }) {
  const tokens = Number(usage?.promptTokens) + Number(usage?.completionTokens);
  return [
    tokens > 0 && `${compact(tokens)} tokens`,
    contextTokens > 0 &&
      contextWindow > 0 &&
      `${Math.round((100 * contextTokens) / contextWindow)}% of context`,
    usage && usage.cost > 0 && `$${usage.cost.toFixed(usage.cost < 1 ? 3 : 2)}`,
  ];
}

/** The model, the tokens used, and any plugin in trouble. */
export class StatusLine {
  #facts = h("span", "facts");
  #trouble = h("span", "trouble");
  element = h("div", "status-line", this.#facts, this.#trouble);

  /** @param {import("./catalog.js").Catalog} catalog */
  constructor(catalog) {
    catalog.addEventListener("change", () => {
      const troubled = catalog.plugins.filter(({ state }) => /failed|restarting/.test(state));
      const links = troubled.map(({ name, file, state }) =>
        h("a", { href: address("plugins", file) }, icon("warn"), `${name || file} ${state}`),
      );
      refill(this.#trouble, links);
    });
  }

  /** @param {api.Event} event */
  handle(event) {
    const session = event.snapshot?.session ?? event.session;
    if (!session) return;
    const model = [...new Set([session.provider, session.model])].filter(Boolean).join(" / ");
    const facts = [model, ...usageFacts(session)].map((fact) => fact && h("span", {}, fact));
    fill(this.#facts, facts);
  }
}
