import { Code, control, hasCode } from "./connection.js";
import { h } from "./dom.js";
import { button, openModal } from "./modal.js";
import { searchablePicker } from "./picker.js";
import { report } from "./toasts.js";

const PRIMARY = { class: "button primary" };

/**
 * @param {api.Dialog["question"]} question
 * @param {(answer: api.Answer) => void} answer
 */
function controls({ kind, title, placeholder, options }, answer) {
  const cancel = button("Cancel", () => answer({ canceled: true }));
  if (kind === "KIND_SELECT") {
    const choices = options.map((value) => ({ label: value, choose: () => answer({ value }) }));
    return [searchablePicker("Filter", choices), h("footer", {}, cancel)];
  }
  if (kind === "KIND_INPUT") {
    const field = h("input", { "aria-label": title, placeholder, autofocus: true });
    const submit = () => answer({ value: field.value });
    field.onkeydown = ({ key, isComposing }) => {
      if (key === "Enter" && !isComposing) submit();
    };
    return [field, h("footer", {}, cancel, button("OK", submit, PRIMARY))];
  }
  // The focus starts on No, so that an Enter meant for the prompt approves nothing.
  const no = button("No", () => answer({ confirmed: false }), { autofocus: true });
  const yes = button("Yes", () => answer({ confirmed: true }), PRIMARY);
  return [h("footer", {}, no, yes)];
}

/** @param {string[]} calls */
function pendingCalls(calls) {
  const items = calls.map((call) => h("li", {}, h("code", {}, call)));
  return h("div", "pending", "It may be asking about any of these calls:", h("ul", {}, items));
}

/** Shows the plugins' questions, oldest first. Each stays until taud says that it is closed. */
export class Dialogs {
  /** @type {api.Dialog[]} */
  #waiting = [];
  /** @type {{id: string, modal: HTMLDialogElement} | undefined} */
  #shown;
  #composer;

  /** @param {import("./composer.js").Composer} composer */
  constructor(composer) {
    this.#composer = composer;
  }

  /** @param {api.Event} event */
  handle({ snapshot, dialog, dialogClosed }) {
    if (snapshot) this.#waiting = [...snapshot.dialogs];
    else if (dialog) this.#waiting.push(dialog);
    else if (dialogClosed) this.#waiting = this.#waiting.filter(({ id }) => id !== dialogClosed);
    else return;

    const [first] = this.#waiting;
    if (this.#shown?.modal.open && this.#shown.id === first?.id) return;
    this.#shown?.modal.close();
    this.#shown = first && { id: first.id, modal: this.#open(first) };
  }

  /** @param {api.Dialog} dialog */
  #open({ id, plugin, question, pendingCalls: calls }) {
    /** @param {api.Answer} answer */
    const answer = (answer) =>
      control.call("Answer", { dialogId: id, answer }).catch((error) => {
        // Another frontend answered first.
        if (!hasCode(error, Code.NOT_FOUND)) report(error);
      });
    const modal = openModal(
      "question",
      question.title,
      h("small", {}, `${plugin} asks`),
      h("h2", {}, question.title),
      question.description && h("p", {}, question.description),
      calls.length > 0 && pendingCalls(calls),
      ...controls(question, answer),
    );
    modal.oncancel = (event) => {
      event.preventDefault();
      answer({ canceled: true });
    };
    this.#composer.keepKeysFrom(modal);
    return modal;
  }
}
