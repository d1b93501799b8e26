"""Conversations on the page: replies, tools, sessions and coming back."""

from pathlib import Path

from playwright.sync_api import expect

from harness import Call, Gate, Reply, Thinking, http_error, wait_for
from harness.seeding import store_messages
from harness.steps import reply
from web.relay import Relay

MARKDOWN = """# Plan

1. Read **first**
2. Run `make`

| File | Lines |
| --- | --: |
| main.py | 12 |

```sh
a

b
```

> See [the guide](https://example.org/guide).
"""


def test_markdown_is_drawn_as_it_streams_and_ends_the_same(open_tab, provider):
    gates = {cut: Gate() for cut in (13, 26, 62, 80, 99, len(MARKDOWN))}
    parts = [Thinking("Let me *see*.")]
    for count, character in enumerate(MARKDOWN, 1):
        parts += [character, gates[count]] if count in gates else [character]
    provider.script(Reply(*parts))
    tab = open_tab()
    tab.send("plan it")
    streaming = tab.transcript.locator(".streaming > .prose")
    *early, last = gates.values()
    for gate in early:
        gate.wait_until_reached()
        expect(streaming.locator("h1")).to_have_text("Plan")
        tab.page.evaluate("new Promise(requestAnimationFrame)")
        gate.open()
    expect(streaming.locator("blockquote")).to_have_text("See the guide.")
    streamed = streaming.inner_html()
    last.open()
    tab.wait_until_idle()

    final = tab.transcript.locator(".reply > .prose")
    assert final.inner_html() == streamed
    expect(final.locator("ol strong")).to_have_text("first")
    expect(final.locator("td")).to_have_text(["main.py", "12"])
    expect(final.locator("pre")).to_have_text("a\n\nb")
    expect(final.get_by_role("link")).to_have_attribute("href", "https://example.org/guide")
    tab.transcript.get_by_text("Reasoning").click()
    expect(tab.transcript.locator(".reasoning em")).to_have_text("see")
    expect(tab.page.locator(".status-line")).to_contain_text("scripted / small15 tokens")


def test_a_tool_card_shows_progress_and_then_a_result_that_expands(tau, open_tab, provider):
    command = "echo begun; until [ -e go ]; do sleep 0.05; done; seq 20"
    provider.script(Call("shell", {"command": command}))
    tab = open_tab()
    tab.send("count")
    expect(tab.transcript.locator(".tool[data-state=running] .preview")).to_have_text("begun")
    (tau.project / "go").touch()
    card = tab.transcript.locator(".tool[data-state=done]")
    expect(card).to_contain_text("18 more lines")
    expect(tab.transcript.locator(".tool")).to_have_count(1)
    card.locator("summary").press("Enter")
    expect(card.locator(".body > pre")).to_contain_text("19\n20")


def test_a_blocked_call_names_the_plugin_and_the_reason(tau, open_tab, provider):
    block = reply(block_tool_execution=True, block_reason="no new files")
    tau.fixture("policy", on={"before_tool_exec": block})
    provider.script(Call("shell", {"command": "touch made"}))
    tab = open_tab()
    tab.turn("make a file")
    expect(tab.transcript.locator(".tool")).to_contain_text("Blocked by policy no new files")
    assert not (tau.project / "made").exists()


def queue_two_messages(tab):
    """Starts a turn that stays at "thinking", types during it, and returns the queue's rows."""
    tab.send("first")
    expect(tab.transcript).to_contain_text("thinking")
    tab.send("afterwards", key="Alt+Enter")
    tab.send("turn left")
    queue = tab.page.get_by_role("list", name="Queued messages").get_by_role("listitem")
    expect(queue).to_have_text(["Steeringturn left", "Nextafterwards"])
    return queue


def test_typing_during_a_turn_steers_or_queues(open_tab, provider):
    gate = Gate()
    provider.script(Reply("thinking", gate), "steered", "followed")
    tab = open_tab()
    queue = queue_two_messages(tab)
    gate.open()
    expect(tab.transcript).to_contain_text("followed")
    expect(tab.transcript.locator(".prompt")).to_have_text(["first", "turn left", "afterwards"])
    expect(queue).to_have_count(0)


def test_escape_returns_queued_messages_to_the_prompt(open_tab, provider):
    provider.script(Reply("thinking", Gate()))
    tab = open_tab()
    queue = queue_two_messages(tab)
    tab.prompt.fill("a draft")
    tab.keyboard.press("Escape")
    tab.keyboard.press("Escape")
    tab.wait_until_idle()
    expect(queue).to_have_count(0)
    expect(tab.prompt).to_have_value("turn left\nafterwards\na draft")


def test_escape_cancels_and_an_error_is_shown(open_tab, provider):
    provider.script(Reply("partly", Gate()), http_error(400, "no such model"))
    tab = open_tab()
    tab.send("first")
    expect(tab.transcript).to_contain_text("partly")
    tab.keyboard.press("Escape")
    expect(tab.transcript).to_contain_text("Cancelled.")
    tab.wait_until_idle()
    tab.keyboard.press("ArrowUp")
    expect(tab.prompt).to_have_value("first")
    tab.keyboard.press("Enter")
    expect(tab.transcript.locator(".note[data-level=error]")).to_contain_text("no such model")


def test_sessions_are_listed_switched_exported_and_deleted(tau, open_tab, provider):
    provider.script("about apples", "about pears")
    tab = open_tab()
    tab.turn("apples", until="about apples")
    tab.send("/new")
    expect(tab.transcript).not_to_contain_text("apples")
    tab.turn("pears", until="about pears")
    expect(tab.sessions.get_by_role("link")).to_contain_text(["pears", "apples"])

    tab.keyboard.press("Control+k")
    tab.keyboard.type("apples\n")
    expect(tab.transcript).to_contain_text("about apples")
    expect(tab.transcript).not_to_contain_text("pears")

    tab.sessions.get_by_role("link", name="apples").hover()
    with tab.page.expect_download() as download:
        tab.button("Export apples").click()
    assert "about apples" in Path(download.value.path()).read_text()
    tab.button("Delete apples").click()
    tab.button("Delete").click()
    expect(tab.sessions.get_by_role("link")).to_have_count(1)
    assert [session["title"] for session in tau.json("sessions")] == ["pears"]


def test_an_address_of_a_session_that_is_gone_opens_a_new_one(open_tab):
    tab = open_tab(session="no-such-session")
    expect(tab.toasts).to_contain_text("That session is gone")
    assert tab.session_id != "no-such-session"


def test_the_page_and_another_client_watch_one_session(tau, open_tab, provider):
    provider.script("for the terminal", "for the page")
    tab = open_tab()
    other = tau.attach(session_id=tab.session_id)
    other.prompt("from the terminal")
    expect(tab.transcript).to_contain_text("for the terminal")
    tab.wait_until_idle()
    tab.send("from the page")
    other.wait("message", lambda message: message.content == "for the page")


def test_a_dropped_connection_resumes_in_the_middle_of_a_reply(tau, open_tab, provider):
    first, second = Gate(), Gate()
    provider.script(Reply("one ", first, "two ", second, "three"))
    with Relay(tau.json("web")["url"]) as relay:
        tab = open_tab(relay.url)
        tab.send("count")
        expect(tab.transcript).to_contain_text("one")
        relay.cut()
        expect(tab.page.get_by_role("alert")).to_contain_text("Reconnecting")
        tab.send("not lost")
        expect(tab.transcript).to_contain_text("no connection")
        expect(tab.prompt).to_have_value("not lost")
        first.open()
        second.wait_until_reached()
        relay.mend()
        expect(tab.transcript.locator(".streaming")).to_have_text("one two")
        expect(tab.page.get_by_role("alert")).to_be_hidden()
        second.open()
        tab.wait_until_idle()
        expect(tab.transcript.locator("article:not(:empty)")).to_have_text(
            ["count", "one two three"]
        )


def test_a_long_transcript_draws_only_its_end_and_more_on_scrolling(tau, open_tab, provider):
    session = tau.attach()
    session.prompt("begin")
    tau.stop()
    store_messages(tau, session.id, 5000)
    tab = open_tab(session=session.id)
    entries = tab.transcript.locator("article:not(:empty)")
    expect(tab.transcript.get_by_text("4999")).to_be_in_viewport()
    assert entries.count() <= 100

    provider.script(Reply(*(f"word{n} " for n in range(2000))))
    tab.turn("go on", until="word1999")
    expect(tab.button("Jump to the end")).to_be_hidden()

    def scrolled_far_back():
        tab.transcript.evaluate("viewport => { viewport.scrollTop = 0 }")
        return entries.count() > 200

    wait_for(scrolled_far_back, "earlier messages to be drawn")
    expect(tab.transcript.get_by_text("4801")).to_be_attached()
    tab.button("Jump to the end").click()
    expect(entries.last).to_be_in_viewport()


def test_the_page_fits_a_phone_and_follows_the_theme(tau, open_tab, provider):
    tau.install("tau-plugin-hello")
    provider.script(f"{MARKDOWN}\n```\n{'wide ' * 60}\n```\n{'x' * 200} done")
    tab = open_tab(viewport={"width": 360, "height": 700}, color_scheme="dark")
    tab.send("/hello watch")
    expect(tab.rail).to_contain_text("Watching")
    tab.turn("plan it")
    for part in (tab.page.locator("html"), tab.transcript):
        assert part.evaluate("part => part.scrollWidth <= part.clientWidth")
    expect(tab.prompt).to_be_in_viewport(ratio=1)

    expect(tab.sessions).to_be_hidden()
    tab.button("Show sessions").click()
    body = tab.page.locator("body")
    expect(body).to_have_css("background-color", "rgb(23, 25, 26)")
    tab.button("Switch theme").click()
    tab.reload()
    expect(body).to_have_css("background-color", "rgb(255, 255, 255)")
