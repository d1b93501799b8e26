"""Plugins' commands, panels, dialogs and notifications on the page."""

from playwright.sync_api import expect

from harness import Call, Reply, wait_for
from harness.steps import host, reply, tool

MARKUP = "<img src=x onerror=alert(1)><script>alert(1)</script>"


def test_commands_complete_and_run(tau, open_tab):
    tau.install("tau-plugin-hello")
    tab = open_tab()
    tab.keyboard.type("/hello")
    options = tab.page.get_by_role("option")
    expect(options.filter(has_text="/hello panel")).to_contain_text("Show every widget")
    tab.keyboard.type(" world\n")
    expect(tab.transcript).to_contain_text("Hello, world!")

    tab.keyboard.type("/hello pa")
    tab.keyboard.press("Tab")
    expect(tab.prompt).to_have_value("/hello panel ")
    tab.keyboard.press("Enter")
    panel = tab.transcript.get_by_role("region", name="Hello widgets")
    expect(panel.locator("p[data-tone=info]")).to_have_text("One of each widget.")
    expect(panel.locator("dd")).to_have_text(["C++", "1"])
    expect(panel.locator("ol > li")).to_have_count(3)
    expect(panel.locator("th")).to_have_text(["Command", "Shows"])
    expect(panel.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "60")
    expect(panel.get_by_role("separator")).to_have_text("States")
    row = panel.locator("[data-direction=horizontal]")
    expect(row.locator(".status[data-state=failed]")).to_have_text("Failed")


def test_a_live_panel_updates_in_place_and_a_reload_closes_it(tau, open_tab):
    tau.install("tau-plugin-hello")
    tab = open_tab()
    panel = tab.rail.get_by_role("region", name="Hello watch")
    tab.send("/hello watch")
    expect(panel).to_contain_text("Refreshes1")
    tab.keyboard.press("Control+k")
    expect(tab.dialog.get_by_role("option", name="/hello watch")).to_be_attached()
    tab.keyboard.type("hello watch\n")
    expect(panel).to_contain_text("Refreshes2")

    tau.fixture("late", commands=[{"name": "latecomer", "description": "Came with the reload"}])
    tab.send("/reload")
    expect(tab.rail).to_be_hidden()
    tab.prompt.fill("/late")
    expect(tab.page.get_by_role("option")).to_contain_text("Came with the reload")


def test_coming_back_finds_the_transcript_the_panel_and_the_dialog(tau, open_tab, provider):
    view = {"id": "v", "title": "Pinned", "widgets": [{"text": {"text": "still here"}}]}
    steps = [host("RenderView", view=view), host("Input", title="Which branch?")]
    asker = tau.fixture(
        "asker",
        capabilities=["commands", "views"],
        commands=[{"name": "ask"}],
        on={"command:ask": steps},
    )
    tab = open_tab()
    tab.turn("remember me")
    tab.send("/ask")
    expect(tab.dialog).to_contain_text("Which branch?")
    session = tab.session_id
    tab.page.close()

    tab = open_tab(session=session)
    expect(tab.page.locator(".transcript")).to_contain_text("remember me")
    expect(tab.rail).to_contain_text("still here")
    expect(tab.dialog).to_contain_text("asker asks")
    tab.keyboard.type("main\n")
    assert asker.wait_for_results("command:ask", 2)[1]["value"] == "main"
    expect(tab.dialog).to_be_hidden()


def test_a_dialog_is_answered_by_keyboard_and_closes_in_every_tab(tau, open_tab):
    confirm = host("Confirm", title="Deploy?", description="To production.")
    asker = tau.fixture("asker", commands=[{"name": "ask"}], on={"command:ask": confirm})
    tab = open_tab()
    other = open_tab(session=tab.session_id)
    for keys in (["Tab", "Enter"], ["Enter"], ["Escape"]):
        tab.send("/ask")
        expect(other.dialog).to_contain_text("To production.")
        expect(tab.dialog).to_be_visible()
        for key in keys:
            tab.keyboard.press(key)
        expect(other.dialog).to_be_hidden()
        expect(tab.dialog).to_be_hidden()
        expect(tab.prompt).to_be_focused()
    answers = asker.wait_for_results("command:ask", 3)
    assert [(answer["confirmed"], answer["canceled"]) for answer in answers] == [
        (True, False),
        (False, False),
        (False, True),
    ]


def test_keys_meant_for_the_prompt_do_not_answer_a_dialog(tau, open_tab):
    steps = [{"wait": "go-on"}, host("Input", title="Which branch?")]
    asker = tau.fixture("asker", commands=[{"name": "ask"}], on={"command:ask": steps})
    tab = open_tab()
    tab.page.clock.set_fixed_time(1000)
    tab.send("/ask")
    tab.keyboard.type("half a")
    asker.release("go-on")
    expect(tab.dialog).to_be_visible()
    tab.keyboard.type(" thoughts")
    for key in ("Backspace", "Enter", "Escape"):
        tab.keyboard.press(key)
    tab.page.clock.set_fixed_time(1001)
    tab.keyboard.type("main\n")
    expect(tab.dialog).to_be_hidden()
    wait_for(lambda: asker.wait_for_results("command:ask")[-1].get("value") == "main")
    expect(tab.prompt).to_have_value("half a thought")


def test_escape_cancels_a_command(tau, open_tab):
    slow = tau.fixture("slow", commands=[{"name": "slow"}], on={"command:slow": {"wait": "never"}})
    tab = open_tab()
    tab.send("/slow")
    slow.wait_for_calls("command:slow")
    tab.keyboard.press("Escape")
    assert slow.wait_for_results("command:slow") == [{"canceled": True}]
    tab.wait_until_idle()


def test_taud_stops_cleanly_under_a_page_with_a_question_open(tau, open_tab):
    tau.install("tau-plugin-hello")
    tab = open_tab()
    tab.send("/hello ask")
    expect(tab.dialog).to_be_visible()
    tau.stop()
    expect(tab.page.locator(".offline")).to_be_visible()


def test_text_from_plugins_and_models_never_becomes_markup(tau, open_tab, provider):
    style = {"fg_hex": "red;background:url(//127.0.0.1/x)"}
    widgets = [{"text": {"text": MARKUP, "style": style}}, {"table": {"headers": [MARKUP]}}]
    shown = [
        host("RenderView", view={"id": "v", "title": MARKUP, "widgets": widgets}),
        host("Notify", level="error", message=MARKUP),
        reply(content=MARKUP),
    ]
    tau.fixture(
        "marker",
        capabilities=["tools", "views"],
        docs=MARKUP,
        tools=[tool("mark") | {"description": MARKUP}],
        on={"tool:mark": shown},
    )
    links = "[a](javascript:alert(1)) [b](data:text/html,x) ![c](http://127.0.0.1/c.png) [d](/x)"
    provider.script(Reply(f"{MARKUP}\n\n{links}", Call("mark", {MARKUP: MARKUP})))
    tab = open_tab()
    tab.turn(MARKUP)
    for part in (".prompt", ".prose", ".tool", ".rail", ".toast", ".sessions", "h1"):
        expect(tab.page.locator(part).first).to_contain_text(MARKUP)
    expect(tab.transcript.get_by_role("link")).to_have_text(["Image: c"])
    expect(tab.rail.locator("[style]")).to_have_count(0)

    tab.go("Plugins")
    tab.page.get_by_role("link", name="marker").click()
    expect(tab.page.get_by_role("region", name="Docs")).to_contain_text(MARKUP)
    expect(tab.page.locator("body script, img:not([src='icon.svg'])")).to_have_count(0)


def test_the_plugins_page_shows_and_manages_plugins(tau, open_tab):
    greet = tool("greet", whom="string")
    started = {"print": {"to": "fd2", "text": "alpha is starting\n"}}
    tau.fixture("alpha", docs="# About alpha", tools=[greet], on={"start": started})
    tau.fixture("broken", on={"start": {"exit": 3}})
    tab = open_tab()
    page = tab.page
    page.locator(".status-line").get_by_role("link", name="broken").click()
    expect(page.locator(".plugin-detail .note").first).to_contain_text("3")

    row = page.get_by_role("navigation", name="Plugins").get_by_role("link", name="alpha")
    row.click()
    expect(page.get_by_role("heading", name="About alpha")).to_be_visible()
    expect(page.get_by_role("region", name="Log")).to_contain_text("alpha is starting")
    tools = page.get_by_role("region", name="Tools")
    tools.get_by_text("The tool greet.").click()
    expect(tools.get_by_role("cell")).to_have_text(["whom", "string, optional", ""])
    expect(tools.locator("pre")).to_contain_text('"type": "object"')

    before = tau.plugins()["alpha"].pid
    tab.button("Reload").click()
    wait_for(lambda: tau.plugins()["alpha"].pid != before, "a new process")
    expect(page.locator(".notices")).to_contain_text("broken")
    tab.button("Disable").click()
    expect(row).to_contain_text("disabled")
    tab.button("Enable").click()
    expect(row).to_contain_text("ready")


def test_a_redraw_waits_for_the_click_that_is_under_way(tau, open_tab):
    tau.fixture("alpha")
    tab = open_tab()
    tab.go("Plugins")
    plugins = tab.page.get_by_role("navigation", name="Plugins")
    plugins.get_by_role("link", name="alpha").hover()
    tab.page.mouse.down()
    tau.fixture("beta")
    tau.ctl("reload")
    expect(tab.page.get_by_text("2 of 2 ready")).to_be_visible()
    tab.page.mouse.up()
    expect(tab.page.get_by_role("heading", name="alpha")).to_be_visible()
    expect(plugins.get_by_role("link", name="beta")).to_be_visible()


def test_the_trace_shows_who_changed_what_as_a_diff(tau, open_tab, provider):
    tau.fixture("editor", on={"before_tool_exec": {"append": {"command": " politely"}}})
    provider.script(Call("shell", {"command": "echo hello"}), "done", "later")
    tab = open_tab()
    tab.go("Trace")
    expect(tab.page.locator(".steps")).to_contain_text("when a turn has ended")
    tab.go("Chat")
    tab.turn("greet")
    tab.turn("again", until="later")
    tab.go("Trace")
    expect(tab.page.get_by_role("heading", name="Turn 2")).to_be_visible()
    tab.button("Previous turn").click()

    step = tab.page.locator(".step", has=tab.page.locator("[data-state=changed]"))
    expect(step.locator("> summary")).to_contain_text("editorbefore_tool_execshell")
    expect(step).to_contain_text("tau-plugin-editor")
    expect(step.locator("del")).to_have_text('"command": "echo hello"')
    expect(step.locator("ins")).to_have_text('"command": "echo hello politely"')
    expect(step.locator("ins mark")).to_have_text("politely")
