"""Surfaces, keys and custom messages, from a Python extension with real Textual widgets."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness.steps import host


@pytest.fixture
def tab(tau, provider, open_tab):
    folder = tau.home / ".tau" / "extensions"
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("counter_extension.py"), folder)
    tab = open_tab()
    expect(tab.page.locator(".slots.below")).to_contain_text("count 0")
    return tab


def test_an_interceptor_takes_some_keys_and_the_rest_reach_the_prompt(tab):
    counter = tab.page.locator(".slots.below")
    expect(tab.page.locator(".slots.above .bold")).to_have_text("ready")
    tab.keyboard.type("++a+bx")
    tab.keyboard.press("Backspace")
    tab.keyboard.press("Control+o")
    expect(counter).to_contain_text("count 3")
    expect(tab.prompt).to_have_value("a+b")
    tab.keyboard.press("Enter")
    expect(tab.transcript.locator(".prompt")).to_have_text("a+b")

    tab.reload()
    expect(counter).to_contain_text("count 3")
    tab.wait_until_idle()
    tab.send("/new")
    expect(counter).to_contain_text("count 0")


def test_a_main_view_replaces_the_transcript_and_takes_typing(tab):
    tab.send("/notes")
    view = tab.page.locator(".widget-focused .main-view")
    expect(view).to_contain_text("write a note")
    expect(tab.transcript).to_be_hidden()
    tab.keyboard.type("Buy milk!")
    expect(view).to_contain_text("Buy milk!")
    expect(tab.prompt).to_have_value("")
    tab.keyboard.press("Enter")
    expect(tab.toasts).to_contain_text("noted Buy milk!")
    expect(tab.transcript).to_be_visible()


def test_a_choice_becomes_a_custom_message_that_expands(tab):
    tab.send("/pick")
    expect(tab.dialog.get_by_role("option")).to_have_text(["apple", "pear", "plum"])
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    message = tab.transcript.locator(".custom")
    expect(message.locator(".bold")).to_have_text("pear")
    message.click()
    expect(message).to_contain_text("pear in season")


def test_a_sidebar_section_comes_and_goes(tau, open_tab):
    lines = [{"spans": [{"text": "2 open", "style": {"tone": "TONE_WARN"}}]}]
    surface = {"key": "todo", "placement": "PLACEMENT_SIDEBAR", "title": "Tasks", "lines": lines}
    tau.fixture(
        "tasks",
        capabilities=["commands", "views", "agent"],
        commands=[{"name": "pin"}, {"name": "unpin"}],
        on={
            "command:pin": host("SetSurface", surface=surface),
            "command:unpin": host("SetSurface", surface={"key": "todo"}, remove=True),
        },
    )
    tab = open_tab()
    tab.send("/pin")
    section = tab.rail.get_by_role("region", name="Tasks")
    expect(section.locator("[data-tone=warn]")).to_have_text("2 open")
    tab.send("/unpin")
    expect(tab.rail).to_be_hidden()
