"""A Python extension that uses each place on the page."""

import asyncio

from textual.widgets import Input, Static


class Counter(Static):
    count = 0

    def on_mount(self):
        self.add(0)

    def add(self, step):
        self.count += step
        self.update(f"count {self.count}")


class Notes(Input):
    def __init__(self, tau, handle):
        super().__init__(placeholder="write a note")
        self.tau, self.handle = tau, handle

    def on_mount(self):
        self.focus()

    def on_input_submitted(self, event):
        self.tau.notify(f"noted {event.value}")
        self.handle.close()


def setup(tau):
    components = tau.context.ui.components
    counters = []

    def make_counter(theme):
        counters.append(Counter())
        return counters[-1]

    def on_key(event, prompt_text):
        if event.key == "ctrl+o" or (event.character == "+" and not prompt_text):
            counters[-1].add(1)
            return True
        return False

    def notes(args, context):
        components.open_main_view(lambda handle, theme: Notes(tau, handle))

    async def choose():
        fruit = await tau.context.ui.select("Which fruit?", ["apple", "pear", "plum"])
        tau.send_custom_message("chosen", custom_type="fruit", details={"fruit": fruit})

    def pick(args, context):
        counters[-1].task = asyncio.get_running_loop().create_task(choose())

    def draw_fruit(view, options):
        return f"[b]{view.details['fruit']}[/b]" + (" in season" if options.expanded else "")

    components.set_slot_widget("counter", make_counter, placement="below_prompt")
    components.set_slot_widget("banner", ["[b]ready[/b] to count"])
    components.register_key_interceptor(on_key)
    tau.register_command("notes", notes, description="Open the notes")
    tau.register_command("pick", pick, description="Pick a fruit")
    tau.register_message_renderer("fruit", draw_fruit)
