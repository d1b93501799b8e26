import pytest

from harness import Call, wait_for
from harness.steps import host, tool


def test_commands_views_and_live_panels(tau, provider, chat):
    tau.install("tau-plugin-hello")
    screen = chat()
    screen.send("/hello world")
    screen.wait("❯ /hello world", "Hello, world!")
    screen.send("/hello panel")
    screen.wait("╭─ Hello widgets", "Language: C++", "1. Write", "60%", "── States", "✓ Passed")
    screen.send("/hello watch")
    screen.wait("Hello watch · hello", "Turns:     0")
    screen.send("hi")
    screen.wait("Turns:     1")
    assert screen.everything().count("Hello watch") == 1
    screen.send("/hello close")
    screen.wait("The live panel is closed.", gone=["Hello watch"])
    assert "Hello watch" not in screen.everything()


def test_completion_describes_commands_and_is_current_after_reload(tau, chat):
    screen = chat()
    screen.type("/hel")
    screen.wait("› /help", gone=["/hello"])
    screen.press("C-u")
    tau.install("tau-plugin-hello")
    screen.send("/reload")
    screen.type("/hell")
    screen.wait("› /hello [name]  Greet someone")
    screen.press("Tab")
    screen.wait("/hello watch  Open or refresh a live panel")
    screen.type("w\t\r")
    screen.wait("Hello watch")
    screen.send("/reload")
    screen.wait(gone=["Hello watch"])


def test_each_kind_of_dialog(tau, chat):
    question = {"kind": "KIND_SELECT", "title": "Which?", "options": ["red", "green", "grey"]}
    steps = [
        host("Confirm", title="Sure?", description="\n".join(f"point {n}" for n in range(25))),
        host("Confirm", title="Really?"),
        host("Input", title="Name?", placeholder="Ada"),
        host("Ask", question=question),
        host("Input", title="More?"),
    ]
    plugin = tau.fixture("asker", commands=[{"name": "ask"}], on={"command:ask": steps})
    screen = chat()
    screen.send("/ask")
    screen.wait("asker asks", "Sure?", "› No", gone=["point 24"])
    screen.press("PageDown")
    screen.wait("point 24")
    for shown, keys in [("Yes", "y"), ("Really?", "\r"), ("❯ Ada", "Zoë\r"), ("red", "gr\t\r")]:
        screen.wait(shown)
        screen.type(keys)
    screen.wait("More?")
    screen.press("Escape")
    sure, really, name, colour, more = plugin.wait_for_results("command:ask", 5)
    assert (sure["confirmed"], really["confirmed"], really["canceled"]) == (True, False, False)
    assert (name["value"], colour["value"], more["canceled"]) == ("Zoë", "grey", True)


def test_coming_back_finds_the_transcript_the_panel_and_the_dialog(tau, provider, chat):
    tau.install("tau-plugin-hello")
    tau.fixture("gate", tools=[tool("ship")], on={"tool:ship": host("Confirm", title="Ship it?")})
    provider.script(Call("ship", id="c1"), "Shipped.")
    screen = chat()
    screen.send("/hello watch")
    screen.send("please ship")
    screen.wait("Ship it?")
    screen.press("C-d")
    left = screen.wait("The turn goes on.", "[exit 0]", gone=["Ship it?"])
    session = left.split("--session ")[1].split()[0]
    chat("chat", "--session", session, shows="Ship it?").wait("❯ please ship", "Hello watch")
    screen.type("y")
    screen.wait("Shipped.")
    assert '"confirmed":true' in provider.last.results["c1"].replace(" ", "")


def test_notifications_show_and_the_status_line_names_a_plugin_in_trouble(tau, chat):
    tau.fixture("broken", on={"start": {"exit": 3}})
    notify = host("Notify", level="warn", message="disk \x1b[2Jlow")
    tau.fixture("monitor", on={"session_start": notify})
    screen = chat()
    screen.wait("warning: [monitor] disk ␛[2Jlow", "! ", "broken failed")
    tau.ctl("plugin", "disable", "tau-plugin-broken")
    screen.wait(gone=["broken failed"])


def test_escape_cancels_a_command(tau, chat):
    plugin = tau.fixture("slow", commands=[{"name": "nap"}], on={"command:nap": {"wait": "never"}})
    screen = chat()
    screen.send("/nap")
    plugin.wait_for_calls("command:nap")
    screen.press("Escape")
    screen.wait("Cancelled.")
    assert plugin.wait_for_results("command:nap") == [{"canceled": True}]


def surface(placement, text, **fields):
    lines = [{"spans": [{"text": text}]}]
    body = {"key": placement, "placement": f"PLACEMENT_{placement}", "lines": lines, **fields}
    return host("SetSurface", surface=body)


@pytest.fixture
def widgets(tau):
    return tau.fixture(
        "widgets",
        settings={"scope": "session"},
        capabilities=["commands", "agent"],
        commands=[{"name": "show"}, {"name": "main"}],
        on={
            "command:show": [
                host("SetKeyboard", keyboard={"intercept": True}),
                surface("ABOVE_PROMPT", "above"),
                surface("BELOW_PROMPT", "below"),
                surface("SIDEBAR", "aside", title="Section"),
            ],
            "command:main": surface("MAIN", "the main view"),
            "HandleUiInput": [
                {"if": "ctrl+x", "hang": True},
                {"if": "question_mark", "reply": {"consumed": True}},
            ],
        },
    )


def test_surfaces_stand_in_their_places(widgets, chat):
    screen = chat()
    screen.send("/show")
    screen.wait("╭─ Section", "│ aside", "╯\nabove\n─", "─\nbelow\necho")
    screen.send("/main")
    assert screen.wait("the main view", "above", "below", gone=["/show"]).startswith("the main")
    screen.send("/new")
    screen.wait("❯ /show", gone=["the main view", "above", "aside"])


def test_keys_are_offered_in_order_with_the_prompt_and_the_size(widgets, chat):
    screen = chat("chat", "/show")
    screen.wait("below")
    screen.type("a?b\x1b[D")
    screen.wait("❯ ab")

    def offered():
        return [request for request in widgets.requests("HandleUiInput") if request["key"]]

    wait_for(lambda: len(offered()) == 4, "four keys")
    assert [(key["key"], key["character"], key["prompt_text"]) for key in offered()] == [
        ("a", "a", ""),
        ("question_mark", "?", "a"),
        ("b", "b", "a"),
        ("left", "", "ab"),
    ]
    screen.resize(61, 20)
    wait_for(lambda: widgets.requests("HandleUiInput")[-1]["columns"] == 61, "the new size")


def test_a_plugin_that_hangs_on_a_key_cannot_take_the_keyboard(widgets, chat):
    screen = chat("chat", "/show")
    screen.wait("below")
    screen.type("\x18still here")
    screen.wait("❯ still here")
    screen.press("C-c", "C-x", "C-c", "C-c")
    screen.wait("[exit 0]")
