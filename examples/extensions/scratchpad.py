"""Textual widgets: a line under the prompt, and a notepad that Ctrl-G or `/notes` opens."""

from textual.containers import Vertical
from textual.widgets import Input, Static


class Notepad(Vertical):
    DEFAULT_CSS = "Notepad > .heading { color: $tau-accent; text-style: bold; }"
    BINDINGS = (("escape", "close"),)

    def __init__(self, handle, notes, on_note):
        super().__init__()
        self.handle, self.notes, self.note_added = handle, notes, on_note

    def compose(self):
        yield Static("Scratchpad (Enter adds a note, Escape closes)", classes="heading")
        yield Input(placeholder="New note")
        yield Static(self.listing(), id="notes", markup=False)

    def listing(self):
        return "\n".join(f"{number}. {note}" for number, note in enumerate(self.notes, 1))

    def on_mount(self):
        self.query_one(Input).focus()

    def on_input_submitted(self, event):
        self.notes.append(event.value)
        event.input.clear()
        self.query_one("#notes", Static).update(self.listing())
        self.note_added()

    def action_close(self):
        self.handle.close()


def setup(tau):
    components = tau.context.ui.components
    notes = []

    def show_count():
        text = f"notes: {len(notes)} (Ctrl-G opens)"
        components.set_slot_widget("notes", lambda theme: Static(text), placement="below_prompt")

    def open_notepad(*_):
        components.open_main_view(lambda handle, theme: Notepad(handle, notes, show_count))

    def intercept(event, prompt_text):
        if event.key == "ctrl+g":
            open_notepad()
        return event.key == "ctrl+g"

    show_count()
    components.register_key_interceptor(intercept)
    tau.register_command("notes", open_notepad, description="Open the scratchpad")
