"""The names, schemas and calls of plugins' tools."""

import re

from harness import Call, Reply
from harness.steps import reply, result_of, tool


def test_a_tool_is_called_by_name_or_by_either_form_of_its_id(tau):
    plugin = tau.fixture("notes", tools=[tool("find", text="string")])
    [listed] = [entry for entry in tau.json("tools") if entry["plugin"] == "notes"]
    assert (listed["id"], listed["name"]) == ("plugin:notes.find", "find")
    assert listed["description"] == "The tool find."
    for name in ("find", "plugin:notes.find", "plugin:notes:find"):
        assert tau.ctl("call", name, '{"text": "x"}').stdout == '{"text":"x"}\n'
    assert {request["tool_name"] for request in plugin.requests("tool:find")} == {"find"}


def test_an_error_from_a_tool_fails_the_tool_and_not_the_plugin(tau, provider):
    plugin = tau.fixture("frail", tools=[tool("flagged"), tool("raised")])
    plugin.on("tool:flagged", reply(content="no such note", is_error=True))
    plugin.on("tool:raised", {"error": "disk on fire"})
    session = tau.attach()
    assert "no such note" in result_of(session, provider, "flagged")
    assert "disk on fire" in result_of(session, provider, "raised")
    assert [m.is_error for m in session.history() if m.role == "tool"] == [True, True]
    tau.ctl("call", "raised", status=1)
    assert (tau.plugins()["frail"].state, tau.plugins()["frail"].restarts) == ("ready", 0)


def test_a_tool_that_times_out_has_its_context_cancelled(tau, provider):
    plugin = tau.fixture("slow", {"tool_timeout": "1s"}, tools=[tool("dawdle")])
    plugin.on("tool:dawdle", {"wait": "never"})
    assert "1s" in result_of(tau.attach(), provider, "dawdle")
    assert plugin.wait_for_results("tool:dawdle") == [{"canceled": True}]
    assert tau.plugins()["slow"].restarts == 0


def test_on_a_clash_the_first_keeps_the_name_and_both_are_named(tau, provider):
    first = tau.fixture("first", tools=[tool("search")], on={"start": {"wait": "second-up"}})
    second = tau.fixture("second", tools=[tool("search"), tool("read")])
    second.on("GetMetadata", {"touch": "second-up"})
    first.on("tool:*", reply(content="from first"))
    second.on("tool:*", reply(content="from second"))
    session = tau.attach()
    assert result_of(session, provider, "search") == "from first"
    assert result_of(session, provider, "second__search") == "from second"
    assert result_of(session, provider, "second__read") == "from second"
    assert "path" in provider.last.tools["read"]["parameters"]["properties"]
    hooked = [payload["tool_name"] for payload in first.payloads("before_tool_exec")]
    assert hooked == ["search", "search", "read"]
    assert re.search(r"first.*second|second.*first", tau.ctl("tools").stderr)


def test_any_name_gets_a_stable_unique_legal_one_that_routes_back(tau, provider):
    names = ["a.b", "a/b", "a_b", "a b", "поиск", "читать", "x" * 100, "x" * 99 + "y", "bash"]
    for owner in ("one", "two " + "long" * 20):
        plugin = tau.fixture(owner[:3], name=owner, tools=[tool(name) for name in names])
        plugin.update(on={f"tool:{name}": reply(content=f"{owner}.{name}") for name in names})
    listed = {entry["name"]: entry["id"] for entry in tau.json("tools") if entry["plugin"]}
    assert len(listed) == 2 * len(names)
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in listed)
    provider.script(Reply(*(Call(name, id=f"c{n}") for n, name in enumerate(listed))))
    tau.ctl("run", "go")
    assert [f"plugin:{text}" for text in provider.last.results.values()] == list(listed.values())
    assert provider.last.tools.keys() >= listed.keys()
    tau.restart()
    assert {entry["name"]: entry["id"] for entry in tau.json("tools") if entry["plugin"]} == listed


def test_a_tool_with_an_unusable_schema_is_withheld_alone(tau, provider):
    unusable = {
        "unparsed": "{type: object",
        "listed": "[]",
        "scalar": {"type": "string"},
        "either": {"oneOf": [{"type": "object"}, {"type": "object"}]},
    }
    tools = [{"name": name, "input_schema": schema} for name, schema in unusable.items()]
    tau.fixture("mixed-bag", tools=[*tools, tool("sound"), {"name": "bare"}, {"name": ""}])
    assert result_of(tau.attach(), provider, "bare") == "{}"
    builtins = {"read", "write", "edit", "shell", "docs"}
    assert provider.last.tools.keys() - builtins == {"sound", "bare"}
    assert provider.last.tools["bare"]["parameters"]["type"] == "object"
    warnings = tau.ctl("tools").stderr.splitlines()
    for name in unusable:
        assert [line for line in warnings if name in line and "mixed-bag" in line], name
    assert "oneOf" in "".join(warnings)


def test_arguments_are_checked_against_the_schema(tau, provider):
    definition = tool("count", amount="integer")
    definition["input_schema"]["required"] = ["amount"]
    plugin = tau.fixture("strict", tools=[definition])
    session = tau.attach()
    assert "amount" in result_of(session, provider, "count", {})
    assert "amount" in result_of(session, provider, "count", {"amount": "three"})
    assert plugin.calls("tool:count") == []


def test_the_model_is_told_of_an_unknown_tool(tau, provider):
    assert "teleport" in result_of(tau.attach(), provider, "teleport")
    assert "teleport" in tau.ctl("call", "teleport", status=None).stderr


def test_the_tool_list_is_read_again_after_a_command(tau, provider):
    plugin = tau.fixture("grower", commands=[{"name": "connect"}])
    session = tau.attach()
    session.prompt("before")
    plugin.update(tools=[tool("fresh")])
    session.submit("/connect")
    session.prompt("after")
    assert ["fresh" in request.tools for request in provider.requests] == [False, True]


def test_the_docs_tool_lists_searches_and_reads_a_plugins_docs(tau, provider):
    tau.fixture("notes", docs="# Notes\n\nSet the quokka option.\n")
    tau.fixture("undocumented")
    session = tau.attach()
    pages = result_of(session, provider, "docs")
    assert "plugins/notes.md" in pages
    assert "events.md" in pages
    assert "undocumented" not in pages
    assert "plugins/notes.md" in result_of(session, provider, "docs", {"query": "quokka"})
    assert "quokka" in result_of(session, provider, "docs", {"path": "plugins/notes.md"})
    assert "plugins/notes.md" in tau.ctl("docs").stdout
