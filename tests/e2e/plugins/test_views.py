"""Panels, returned from a command or pushed."""

import pytest
from google.protobuf.json_format import MessageToDict

from harness import KINDS
from harness.steps import reply

VIEWS = ["commands", "views"]
STYLE = {"tone": "TONE_WARN", "fg_hex": "#102030", "bg_hex": "#ffffff", "bold": True}
STYLE |= {"dim": True, "italic": True, "underline": True}
STATES = ["STATE_RUNNING", "STATE_SUCCESS", "STATE_FAILED"]
STATUSES = [{"status": {"state": state, "label": "job", "detail": "<detail>"}} for state in STATES]
STATUSES.append({"status": {"label": "<neutral>"}})
EVERYTHING = {
    "id": "all",
    "title": "<title>",
    "style": STYLE,
    "widgets": [
        {"text": {"text": "<text>", "style": STYLE}},
        {"stack": {"direction": "DIRECTION_HORIZONTAL", "gap": 2, "children": STATUSES[:1]}},
        {"key_value": {"entries": [{"key": "<key>", "value": "<value>", "value_style": STYLE}]}},
        {"list": {"items": ["<item>"], "ordered": True, "style": STYLE}},
        {"table": {"headers": ["<header>"], "rows": [{"cells": ["<cell>"]}]}},
        {"progress": {"label": "<progress>", "fraction": 0.5, "style": STYLE}},
        {"divider": {"label": "<divider>"}},
        *STATUSES,
    ],
}


def as_dict(view):
    return MessageToDict(view, preserving_proto_field_name=True)


def open_panels(tau):
    watch = tau.watch()
    watch.drop()
    return [(panel.plugin, panel.view.id, panel.view.title) for panel in watch.snapshot.panels]


@pytest.mark.parametrize("kind", KINDS)
def test_every_widget_and_style_arrives_from_a_command_and_from_a_push(tau, caller, kind):
    plugin = caller("board", kind=kind, capabilities=VIEWS)
    session = tau.attach()
    plugin.ask(session, "RenderView", view=EVERYTHING)
    assert as_dict(session.wait("panel").view) == EVERYTHING
    plugin.on("command:board", reply(output="<output>", view=EVERYTHING))
    assert as_dict(session.submit("/board").view) == EVERYTHING

    texts = "title text key value item header cell progress divider detail neutral".split()
    printed, panels = tau.ctl("run", "/board").stdout, tau.ctl("views").stdout
    assert "<output>" in printed
    assert [text for text in texts if f"<{text}>" not in printed] == []
    assert [text for text in texts if f"<{text}>" not in panels] == []


def test_a_commands_view_opens_no_panel(tau):
    plugin = tau.fixture("board", capabilities=VIEWS, commands=[{"name": "board"}])
    plugin.on("command:board", reply(view={"id": "once", "title": "Once", "widgets": [{}]}))
    assert "Once" in tau.ctl("run", "/board").stdout
    assert open_panels(tau) == []


def test_views_need_the_capability(tau, caller):
    plugin = caller("plain")
    session = tau.attach()
    assert "views" in plugin.ask(session, "RenderView", view={"id": "a"})["error"]
    plugin.on("command:plain", reply(output="text", view={"id": "a"}))
    answer = session.submit("/plain")
    assert (answer.output, answer.HasField("view")) == ("text", False)


def test_a_view_is_replaced_in_place_and_closed_by_its_owner_alone(tau, caller):
    owner, other = caller("owner", capabilities=VIEWS), caller("other", capabilities=VIEWS)
    session = tau.attach()
    for view in ({"id": "z", "title": "old"}, {"id": "a"}, {"id": "z", "title": "new"}):
        owner.ask(session, "RenderView", view=view)
    other.ask(session, "RenderView", plugin_name="owner", view={"id": "z", "title": "mine"})
    assert open_panels(tau) == [("owner", "z", "new"), ("owner", "a", ""), ("other", "z", "mine")]
    for view_id in ("z", "a"):
        other.ask(session, "CloseView", plugin_name="owner", view_id=view_id)
    owner.ask(session, "CloseView", view_id="a")
    assert open_panels(tau) == [("owner", "z", "new")]


@pytest.mark.parametrize("limit", [None, 2])
def test_only_a_new_id_counts_against_the_limit(tau, caller, limit):
    if limit:
        tau.configure(host={"max_views_per_plugin": limit})
    plugin = caller("board", capabilities=VIEWS)
    session = tau.attach()
    for number in range(limit or 5):
        assert plugin.ask(session, "RenderView", view={"id": str(number)}) == {}
    assert str(limit or 5) in plugin.ask(session, "RenderView", view={"id": "more"})["error"]
    assert plugin.ask(session, "RenderView", view={"id": "0", "title": "update"}) == {}
    plugin.ask(session, "CloseView", view_id="0")
    assert plugin.ask(session, "RenderView", view={"id": "more"}) == {}


def test_views_close_on_reload_and_on_unload(tau, caller):
    plugin = caller("board", capabilities=VIEWS)
    session = tau.attach()
    for unload in (("reload",), ("plugin", "disable", "board")):
        plugin.ask(session, "RenderView", view={"id": "a"})
        assert not session.wait("panel").closed
        tau.ctl(*unload)
        assert session.wait("panel").closed
        assert open_panels(tau) == []
