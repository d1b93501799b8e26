"""One set of classes for both generations, and the translations at the host's edge."""

from asyncio import run
from dataclasses import replace

import pytest
from pydantic import TypeAdapter, ValidationError

from tau_agent import (
    AgentMessage,
    AgentTool,
    AgentToolResult,
    AssistantMessage,
    ImageContent,
    TextContent,
    ToolCall,
    ToolResultMessage,
)
from tau_coding.extensions.outcome import ToolOutcome
from tau_host.builtin_names import translate
from tau_host.ui.spans import from_markup


def test_keywords_pick_the_shape_and_both_shapes_survive_a_dump():
    first = ToolResultMessage(tool_call_id="1", name="t", content="x")
    second = ToolResultMessage(toolCallId="1", toolName="t", content="x")
    assert isinstance(first, ToolResultMessage)
    assert (first.role, first.content) == ("tool", "x")
    assert (second.role, second.content) == ("toolResult", [TextContent(text="x")])
    assert "tool_call_id" in first.model_dump()
    assert "toolCallId" in second.model_dump()
    call = ToolCall(id="1", name="t")
    replies = [AssistantMessage(content="x", tool_calls=[call]), AssistantMessage(content=[call])]
    for message in (first, second, *replies):
        assert TypeAdapter(AgentMessage).validate_json(message.model_dump_json()) == message
    assert [list(reply.tool_calls) for reply in replies] == [[call], [call]]
    with pytest.raises(ValidationError, match="colour"):
        AgentToolResult(content="x", colour="red")


def test_each_kind_of_tool_can_be_called_in_either_way():
    async def first(arguments, signal=None, on_update=None):
        on_update("half", {"n": 1})
        return AgentToolResult(tool_call_id="", name="t", ok=True, content=arguments["a"])

    async def second(call_id, arguments, signal, on_update):
        on_update(AgentToolResult(content="half", details={"n": 1}))
        return AgentToolResult(content=arguments["a"])

    for tool in (AgentTool("t", "About.", {}, first), AgentTool("t", "T", "About.", {}, second)):
        tool, updates = replace(tool, name="u"), []
        assert (tool.description, tool.input_schema) == ("About.", {})
        old = run(tool.execute({"a": "x"}, on_update=lambda *both, to=updates: to.append(both)))
        new = run(tool.execute("id", {"a": "y"}, None, updates.append))
        assert (old.text, new.text) == ("x", "y")
        assert updates == [("half", {"n": 1}), AgentToolResult(content="half", details={"n": 1})]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"ok": False, "content": "a", "error": "b"}, ToolOutcome("a\n\nError: b", True)),
        ({"ok": False, "content": "a b", "error": "b"}, ToolOutcome("a b", True)),
        ({"ok": True, "data": {"n": 1}}, ToolOutcome('{"n": 1}', False, {"n": 1})),
        (
            {"content": [ImageContent(data="", mime_type="image/png")]},
            ToolOutcome("[image/png left out]"),
        ),
    ],
)
def test_the_text_that_the_model_gets(fields, expected):
    assert ToolOutcome.of(AgentToolResult(**fields)) == expected


def test_translating_edit_twice_changes_nothing():
    sent = {"path": "old_text", "edits": [{"old_text": "a", "oldText": "b", "replace_all": True}]}
    seen = translate("edit", sent)
    assert seen == {
        "path": "old_text",
        "edits": [{"oldText": "a", "old_text": "b", "replace_all": True}],
    }
    assert translate("edit", seen) == sent
    assert translate("other", sent) == sent


def test_markup_becomes_spans_and_other_brackets_stay():
    def texts(markup):
        return [[span.text for span in line.spans] for line in from_markup(markup)]

    (line,) = from_markup("[bold red]a[/][#123456 on #ffffff]b[/]")
    bold, coloured = (span.style for span in line.spans)
    assert (bold.bold, bold.tone) == (True, bold.TONE_ERROR)
    assert (coloured.fg_hex, coloured.bg_hex) == ("#123456", "#ffffff")
    assert texts("[b]one\n\ntwo[/b] list[int] \\[b] [/tmp/x]") == [
        ["one"],
        [],
        ["two", " list[int] [b] [/tmp/x]"],
    ]
    assert texts("closed [/b] unopened \udc80") == [["closed [/b] unopened ?"]]
