"""A plugin is copied in, and the model calls its tool while others change the turn."""

import json

import pytest

from harness import KINDS, Call, Reply
from harness.steps import message, reply, tool


@pytest.mark.parametrize("rotation", range(3))
def test_three_kinds_of_plugin_change_one_turn(tau, provider, rotation):
    kinds = KINDS[rotation:] + KINDS[:rotation]
    assert tau.json("plugins") == []
    weather = tau.fixture("a-weather", name="weather", kind=kinds[0])
    weather.update(tools=[tool("forecast", city="string")])
    weather.on("tool:forecast", reply(content="sunny, says token-123"))
    weather.on("context", reply(inject_system_prompt="Use metric units."))
    router = tau.fixture("b-router", kind=kinds[1])
    router.on("context", reply(inject_messages=[message("user", "I live in Norway.")]))
    router.on(
        "before_llm_call",
        reply(modified_model_id="large", add_headers={"X-Team": "blue"}),
        reply(inject_system_prompt="Be brief."),
    )
    router.on("before_tool_exec", reply("Oslo", modified_tool_arguments='{"city": "Bergen"}'))
    policy = tau.fixture("c-policy", kind=kinds[2])
    policy.on(
        "before_tool_exec", reply("touch", block_tool_execution=True, block_reason="no new files")
    )
    policy.on("after_tool_exec", reply("token-123", modified_tool_result="sunny, says [hidden]"))

    tau.ctl("reload")
    listed = {entry["name"]: entry for entry in tau.json("tools")}
    assert listed["forecast"]["id"] == "plugin:weather.forecast"
    assert listed["forecast"]["plugin"] == "weather"
    protocols = [plugin["protocol"] for plugin in tau.json("plugins")]
    assert protocols == [2 if kind == "v2" else 1 for kind in kinds]

    calls = Call("forecast", {"city": "Oslo"}, "c1"), Call("shell", {"command": "touch x"}, "c2")
    provider.script(Reply(*calls), Reply("It is ", "sunny."))
    assert tau.ctl("run", "What is the weather?").stdout == "It is sunny.\n"

    first, second = provider.requests
    for request in (first, second):
        assert request.model == "large"
        assert request.headers["x-team"] == "blue"
        assert request.headers["authorization"] == "Bearer sk-scripted-key"
        assert request.system.endswith("Use metric units.\nBe brief.")
        assert request.texts.count("I live in Norway.") == 1
    assert first.texts == ["What is the weather?", "I live in Norway."]
    assert first.tools["forecast"]["description"] == "The tool forecast."
    assert first.tools["forecast"]["parameters"]["properties"] == {"city": {"type": "string"}}
    [executed] = weather.requests("tool:forecast")
    assert executed["tool_name"] == "forecast"
    assert json.loads(executed["arguments"]) == {"city": "Bergen"}
    assert list(second.results) == ["c1", "c2"]
    assert second.results["c1"] == "sunny, says [hidden]"
    assert "no new files" in second.results["c2"]
    assert not (tau.project / "x").exists()
    assert b"token-123" not in second.body


def test_hooks_apply_to_anthropic_requests(tau, provider):
    tau.configure(provider.config(anthropic=True))
    plugin = tau.fixture("all")
    plugin.on(
        "before_llm_call",
        reply(inject_system_prompt="Be brief.", modified_model_id="large"),
        reply(add_headers={"X-Team": "blue"}, inject_messages=[message("user", "An aside.")]),
    )
    plugin.on("after_tool_exec", reply(modified_tool_result="[hidden]"))
    provider.script(Call("shell", {"command": "echo hi"}, "c1"))
    tau.ctl("run", "go")
    request = provider.last
    assert (request.path, request.model) == ("/v1/messages", "large")
    assert request.system.endswith("Be brief.")
    assert request.headers["x-team"] == "blue"
    assert request.results == {"c1": "[hidden]"}
    assert request.texts[-1].endswith("An aside.")
    assert "sk-scripted-key" not in json.dumps(plugin.calls("before_llm_call"))


def test_the_echo_provider_exercises_hooks_without_a_key(tau):
    tau.install("tau-plugin-hello")
    tau.fixture("prompt").on("context", reply(inject_system_prompt="Speak like a pirate."))
    called = tau.ctl("run", 'call hello_greet {"name": "Ada"}')
    assert "Ada" in called.stdout
    assert "not a model" in called.stderr
    assert "Speak like a pirate." in tau.ctl("run", "anything").stdout
