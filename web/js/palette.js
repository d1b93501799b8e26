import { openModal } from "./modal.js";
import { searchablePicker } from "./picker.js";

/**
 * Opens the command palette, or closes it if it is open. A plugin's question stays on top.
 * @param {import("./picker.js").Choice[]} choices
 */
export function togglePalette(choices) {
  const open = document.querySelector("dialog");
  if (open) {
    if (open.matches(".palette")) open.close();
    return;
  }
  const closing = choices.map((choice) => ({
    ...choice,
    choose() {
      modal.close();
      choice.choose();
    },
  }));
  const picker = searchablePicker("Search commands and sessions", closing);
  const modal = openModal("palette", "Command palette", picker);
  modal.onclick = ({ target }) => {
    if (target === modal) modal.close();
  };
}
