"""Slots, sidebar sections and Textual widgets, as a frontend sees them."""

from harness import wait_for
from python.extensions import host_of, surfaces, text_of, wait_for_notice

WIDGETS = """
    from textual.widget import Widget
    from textual.widgets import Input, Static
    """


def send(session, columns=60, **fields):
    ui_input = {"columns": columns, "rows": 24, **fields}
    return session.control.SendUiInput(session_id=session.id, input=ui_input).consumed


def press(session, *keys):
    return [send(session, key=key, character=key if len(key) == 1 else "") for key in keys]


def shown(session, key):
    surface = surfaces(session).get(key)
    return surface and text_of(surface.lines)


def wait_until_shown(session, key, text):
    wait_for(lambda: text in (shown(session, key) or ""), f"{text!r} in {key}")
    return surfaces(session)[key]


def wait_for_keyboard(session, intercept, focused):
    def state():
        latest = [session.snapshot.keyboard, *session.all("keyboard")][-1]
        return latest.intercept, latest.focused

    wait_for(lambda: state() == (intercept, focused), f"the keyboard {intercept, focused}")


def test_markup_slots_and_sidebar_sections_need_no_textual(tau, extensions):
    extensions.add(
        "status.py",
        """
        def setup(tau):
            components, sidebar = tau.context.ui.components, tau.context.ui.sidebar
            note("supported", [components.supports_components, sidebar.supported])
            lines = ["[b]up[/b]", "", "[red]down"]
            components.set_slot_widget("z", lines, placement="below_prompt")
            components.set_slot_widget("a", ["second"])
            sidebar.set_section("jobs", title="Jobs", content=["none"])
            def clear(args, context):
                components.set_slot_widget("z", None)
                sidebar.remove_section("jobs")
                return str("textual" in sys.modules)
            tau.register_command("clear", clear)
        """,
    )
    session = tau.attach("full")
    section = wait_until_shown(session, "status/jobs", "none")
    assert (section.title, section.placement) == ("Jobs", section.PLACEMENT_SIDEBAR)
    below, above, _ = surfaces(session).values()
    assert (below.placement, above.placement) == (
        below.PLACEMENT_BELOW_PROMPT,
        above.PLACEMENT_ABOVE_PROMPT,
    )
    assert text_of(below.lines) == "up\n\ndown"
    assert below.lines[0].spans[0].style.bold
    assert session.submit("/clear").output == "False"
    wait_for(lambda: list(surfaces(session)) == ["a"], "two surfaces to go")
    assert '"surface"' not in tau.ctl("run", "--json", "hello").stdout
    assert extensions.noted("supported") == [[True, True], [False, False]]


def test_the_example_widget_takes_keys_and_clears_on_reload(tau, extensions):
    extensions.example("scratchpad.py")
    session = tau.attach("full")
    wait_until_shown(session, "notes", "notes: 0")
    assert press(session, "x", "ctrl+g") == [False, True]
    wait_for_keyboard(session, intercept=True, focused=True)
    assert all(press(session, "h", "i", "x", "backspace"))
    assert send(session, paste=" there")
    wait_until_shown(session, "main view", "hi there")
    press(session, "enter")
    view = wait_until_shown(session, "main view", "1. hi there")
    heading = view.lines[0].spans[0].style
    assert (view.placement, heading.tone, heading.bg_hex) == (
        view.PLACEMENT_MAIN,
        heading.TONE_INFO,
        "",
    )
    wait_until_shown(session, "notes", "notes: 1")
    assert shown(tau.attach("full", session_id=session.id), "notes") == "notes: 1 (Ctrl-G opens)"

    assert press(session, "escape") == [True]
    wait_for_keyboard(session, intercept=True, focused=False)
    wait_for(lambda: list(surfaces(session)) == ["notes"], "the view to close")

    session.submit("/notes")
    wait_for_keyboard(session, intercept=True, focused=True)
    extensions.add("scratchpad.py", "def setup(tau): pass")
    session.submit("/reload")
    wait_for_keyboard(session, intercept=False, focused=False)
    wait_for(lambda: not surfaces(session), "every surface to go")


def test_widgets_follow_size_prompt_and_refresh_and_views_give_results(tau, extensions):
    extensions.add(
        "live.py",
        WIDGETS
        + """
    state = {"word": "one"}
    class Gauge(Widget):
        DEFAULT_CSS = "Gauge { height: 1; background: $tau-screen-background; }"
        def render(self):
            return f"{state['word']} of {self.size.width}"
    def setup(tau):
        components, gauges = tau.context.ui.components, []
        components.set_slot_widget("gauge", lambda theme: gauges.append(Gauge()) or gauges[0])
        def change(args, context):
            state["word"] = components.get_prompt_text() + args
            gauges[0].refresh() if args else components.request_render()
        async def visit():
            handle = components.open_main_view(lambda handle, theme: Static(theme.accent))
            def close(event, prompt_text):
                unsubscribe()
                handle.close([event.key, prompt_text])
                return True
            unsubscribe = components.register_key_interceptor(close)
            note("view", [handle.is_open, await handle.wait(), handle.is_open])
        tau.register_command("change", change)
        tau.register_command("visit", lambda args, context: asyncio.create_task(visit()) and "")
    """,
    )
    session = tau.attach("full")
    wait_until_shown(session, "gauge", "one of 80")
    send(session, columns=33, prompt_text="two")
    wait_until_shown(session, "gauge", "one of 33")
    session.submit("/change")
    wait_until_shown(session, "gauge", "two of 33")
    session.submit("/change fold")
    wait_until_shown(session, "gauge", "twofold of 33")

    session.submit("/visit")
    wait_until_shown(session, "main view", "#")
    wait_for_keyboard(session, intercept=True, focused=False)
    assert send(session, key="down", prompt_text="typed")
    wait_for_keyboard(session, intercept=False, focused=False)
    session.submit("/visit")
    session.quit()
    assert extensions.wait("view", 2) == [[True, ["down", "typed"], False], [True, None, False]]


def test_a_widget_that_crashes_is_set_aside_and_the_others_live(tau, extensions):
    extensions.add(
        "zoo.py",
        WIDGETS
        + """
    class Render(Widget):
        def render(self): raise ValueError("in render")
    class Mount(Static):
        def on_mount(self): raise ValueError("in on_mount")
    class Compose(Widget):
        def compose(self): raise ValueError("in compose")
    class Timer(Static):
        def on_mount(self): self.set_timer(0.01, lambda: int("in a timer"))
    class Css(Static):
        DEFAULT_CSS = "Css { color: $no-such-variable; }"
    class Exit(Widget):
        def render(self): sys.exit(9)
    class Quit(Static):
        def on_mount(self): self.app.exit()
    def Factory(): raise ValueError("in the factory")
    def setup(tau):
        components, made = tau.context.ui.components, []
        components.set_slot_widget("ok", lambda theme: made.append(Static()) or made[-1])
        tau.register_command("say", lambda args, context: made[-1].update(args))
        tau.register_command("add", lambda name, context: components.set_slot_widget(
            name, lambda theme: globals()[name]()))
    """,
    )
    session = tau.attach("full")
    for name in ["Factory", "Render", "Mount", "Compose", "Timer", "Quit", "Css", "Exit"]:
        session.submit(f"/add {name}")
        wait_for_notice(session, f"the widget '{name}', now set aside")

        def bystander_answers(name=name):
            session.submit(f"/say after {name}")
            return shown(session, "ok") == f"after {name}"

        wait_for(bystander_answers, f"the other widget after {name}")
        assert list(surfaces(session)) == ["ok"]
    assert host_of(session).restarts == 0


def test_an_interceptor_or_widget_that_hangs_is_set_aside(tau, extensions):
    extensions.add(
        "sticky.py",
        WIDGETS
        + """
    class Deaf(Static, can_focus=True):
        def on_mount(self): self.focus()
        async def on_key(self): await asyncio.Event().wait()
    def setup(tau):
        components = tau.context.ui.components
        components.register_key_interceptor(lambda event, _: event.key == "plus" and 1 / 0)
        components.register_key_interceptor(lambda event, _: event.key == "h" and time.sleep(600))
        tau.register_command("deaf", lambda args, context: components.set_slot_widget(
            "deaf", lambda theme: Deaf("listening")))
    """,
    )
    session = tau.attach("full")
    wait_for_keyboard(session, intercept=True, focused=False)
    assert press(session, "+") == [False]
    wait_for_notice(session, "a key interceptor, now set aside, failed: ZeroDivisionError")
    assert press(session, "h") == [False]
    wait_for_notice(session, "a key interceptor, now set aside, failed: BlockedLoopError")
    wait_for_keyboard(session, intercept=False, focused=False)

    session.submit("/deaf")
    wait_for_keyboard(session, intercept=False, focused=True)
    assert press(session, "ctrl+c", "a") == [False, True]
    wait_for_notice(session, "it stopped taking keys")
    wait_for_keyboard(session, intercept=False, focused=False)
    assert host_of(session).restarts == 0


def test_a_pushed_screen_shows_as_the_main_view_and_new_starts_afresh(tau, extensions):
    extensions.add(
        "modal.py",
        WIDGETS
        + """
    from textual.screen import Screen
    class Sheet(Screen):
        AUTO_FOCUS = "Input"
        def compose(self): yield Input("typed: ", select_on_focus=False)
        def on_input_submitted(self): raise ValueError("in a screen")
    def setup(tau):
        components, made = tau.context.ui.components, []
        @tau.on("session_start")
        async def count(event):
            for number in range(40):
                label = f"{event.reason} {number}"
                components.set_slot_widget(
                    "count", lambda theme, label=label: made.append(Static(label)) or made[-1])
                await asyncio.sleep(number % 3 * 0.005)
        tau.on("session_shutdown", lambda event: note("left", event.reason))
        tau.register_command("push", lambda args, context: made[-1].app.push_screen(Sheet()) and "")
    """,
    )
    session = tau.attach("full")
    wait_until_shown(session, "count", "startup 39")
    for last_key in ("escape", "enter"):
        session.submit("/push")
        wait_until_shown(session, "pushed screen", "typed:")
        assert press(session, "x") == [True]
        wait_until_shown(session, "pushed screen", "typed: x")
        press(session, last_key)
        wait_for(lambda: list(surfaces(session)) == ["count"], "the screen to close")
        wait_for_keyboard(session, intercept=False, focused=False)
    (notice,) = session.all("notice")
    assert "a widget's screen, now closed, failed: ValueError" in notice.text

    tau.control.Detach(session_id=session.id, client_id=session.snapshot.client_id, reason="new")
    assert extensions.noted("left") == ["new"]
    wait_until_shown(tau.attach("full", reason="new"), "count", "new 39")
