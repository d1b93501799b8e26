import { Code, control, errorText, hasCode } from "./connection.js";
import { diff } from "./diff.js";
import { disclosure, fill, h, refill } from "./dom.js";
import { noteEntry } from "./entries.js";
import { count, duration, parseObject, valueText } from "./format.js";
import { iconButton } from "./icons.js";
import { codeBlock } from "./markdown.js";
import { show } from "./route.js";

/** @param {string} text */
function indented(text) {
  return valueText(parseObject(text) ?? text);
}

/** @param {api.TraceChange} change */
function changeView({ field, before, after, note }) {
  const caption = h("figcaption", {}, h("code", {}, field), note && h("em", {}, note));
  const difference =
    field === "arguments" ? diff(indented(before), indented(after)) : diff(before, after);
  return h("figure", "change", caption, (before || after) && difference);
}

/**
 * @param {api.TraceStep} step
 * @param {number} totalMs
 */
function stepView(step, totalMs) {
  const { event, plugin, file, subject, verdict, note, changes, payloadJson } = step;
  const isHook = event !== "tool" && event !== "model_call";
  const bar = h("i");
  bar.style.left = `${(100 * step.startMs) / totalMs}%`;
  bar.style.width = `${(100 * step.durationMs) / totalMs}%`;
  const summary = [
    h(
      "span",
      "what",
      h("b", {}, isHook ? plugin : subject),
      h("code", {}, event),
      isHook ? subject : plugin,
    ),
    h("span", { class: "badge", "data-state": verdict }, verdict),
    h("span", "track", bar),
    h("small", {}, duration(step.durationMs)),
  ];
  const origin = `${file ? `${file}, ` : ""}${duration(step.startMs)} into the turn`;
  const body = () => [
    note && h("p", {}, note),
    ...changes.map(changeView),
    h("p", "faint", origin),
    payloadJson && disclosure("aside", ["Payload"], () => codeBlock(indented(payloadJson), event)),
  ];
  const telling = isHook ? changes.length > 0 || !!note : verdict !== "ok";
  const view = disclosure("step", summary, body, telling);
  view.dataset.kind = isHook ? "hook" : "work";
  return view;
}

/** The timeline of one turn: what each plugin answered, how long it took and what it changed. */
export class TracePage {
  #header = h("header");
  #steps = h("div", "steps");
  element = h("div", { class: "page", hidden: true }, this.#header, this.#steps);

  #session;
  /** 0 is the last. */
  #turn = 0;
  #loading = new AbortController();

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** @param {api.Event} event */
  handle({ snapshot, idle }) {
    if ((snapshot || idle) && !this.element.hidden) this.show(this.#turn);
  }

  /** @param {number} turn */
  async show(turn) {
    this.#turn = turn;
    if (!this.#session.info) return;
    this.#loading.abort();
    this.#loading = new AbortController();
    try {
      const request = { sessionId: this.#session.id, turn };
      this.#draw(await control.call("GetTrace", request, this.#loading.signal));
    } catch (error) {
      if (hasCode(error, Code.CANCELLED, Code.DISCONNECTED)) return;
      this.#drawHeader(turn, "What each plugin saw and changed, step by step.");
      const none = hasCode(error, Code.NOT_FOUND);
      const text = none && !turn ? "A trace appears here when a turn has ended." : errorText(error);
      fill(this.#steps, noteEntry(none ? "info" : "error", text));
    }
  }

  /** @param {api.Trace} trace */
  #draw({ turn, startedAt, steps, droppedSteps }) {
    const totalMs = steps.reduce((end, step) => Math.max(end, step.startMs + step.durationMs), 0);
    const started = new Date(startedAt).toLocaleString();
    this.#drawHeader(turn, `${count(steps.length, "step")} in ${duration(totalMs)} · ${started}`);
    fill(
      this.#steps,
      steps.map((step) => stepView(step, totalMs || 1)),
      droppedSteps > 0 &&
        noteEntry("warn", `${count(droppedSteps, "step")} did not fit the trace.`),
    );
  }

  /**
   * @param {number} turn
   * @param {string} summary
   */
  #drawHeader(turn, summary) {
    const earlier = iconButton("left", "Previous turn", () => show("trace", turn - 1));
    const later = iconButton("right", "Next turn", () => show("trace", turn + 1));
    earlier.disabled = turn <= 1;
    later.disabled = !turn || turn >= (this.#session.info?.turns ?? 0);
    const title = h("h2", {}, turn ? `Turn ${turn}` : "Trace");
    refill(this.#header, h("div", {}, title, h("p", "faint", summary)), earlier, later);
  }
}
