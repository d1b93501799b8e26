"""Turns against a server and a model that are not ours. scripts/try-llama runs these."""

import json
import os
import socket
import subprocess
import urllib.request
from pathlib import Path

import pytest

from harness import wait_for
from harness.steps import message, reply, tool

CONTEXT_WINDOW = 4096


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    log = tmp_path_factory.mktemp("llama") / "server.log"
    command = [
        *("llama-server", "--model", os.environ["TAU_LLAMA_MODEL"], "--port", str(port)),
        *("--ctx-size", str(CONTEXT_WINDOW), "--parallel", "1", "--threads", "1"),
        *("--jinja", "--chat-template-file", Path(__file__).with_name("chat.jinja")),
    ]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)

    def serving():
        assert process.poll() is None, log.read_text()
        try:
            return direct.open(f"{url}/health")
        except OSError:
            return False

    try:
        wait_for(serving, "llama-server")
        yield url
    finally:
        process.kill()
        process.wait()


@pytest.fixture(params=["openai", "anthropic"])
def api(request, tau, server):
    """llama-server speaks both."""
    models = {"smol": {"max_tokens": 80, "temperature": 0}}
    provider = {"type": request.param, "base_url": f"{server}/v1", "models": models}
    tau.configure(providers={"llama": provider}, host={"max_steps": 3})
    return request.param


def converse(tau, prompt):
    session = tau.attach()
    error = session.prompt(prompt).error
    for said in session.history():
        calls = [f"{call.name} {call.arguments}" for call in said.tool_calls]
        print(f"\n  {said.role}: {said.content[:120]!r}", *calls, end="")
    print(f"\n  error: {error}" if error else "")
    return session, error


def test_a_plugins_injected_prompt_changes_the_answer(tau, api):
    plugin = tau.fixture("secret")
    question = "What is the name of my cat?"
    before, _ = converse(tau, question)
    plugin.on("before_llm_call", reply(inject_system_prompt="The user's cat is named Zanzibar."))
    after, error = converse(tau, question)
    assert error == ""
    assert "Zanzibar" not in before.history()[-1].content
    assert "Zanzibar" in after.history()[-1].content
    assert after.history()[-1].usage.prompt_tokens > before.history()[-1].usage.prompt_tokens
    assert len(after.all("delta")) > 1


@pytest.mark.parametrize("api", ["openai"], indirect=True)
def test_the_model_calls_a_plugins_tool_and_the_server_takes_the_result(tau, api):
    def example(city):
        function = {"name": "get_weather", "arguments": json.dumps({"city": city})}
        call = {"id": city, "type": "function", "function": function}
        return [
            message("user", f"What is the weather in {city}?"),
            message("assistant", tool_calls=[call]),
            message("tool", "It is 25 degrees and sunny.", tool_call_id=city),
            message("assistant", f"In {city} it is 25 degrees and sunny."),
        ]

    # A model this small calls a tool only by imitation, so the plugin puts examples first.
    # It would repeat its own call for ever, so the plugin then forbids calls.
    question = "What is the weather in Oslo?"
    examples = [*example("Rome"), *example("Lima"), message("user", question)]
    show = reply(remove_message_indices=[0], inject_messages=examples)
    no_calls = {"max_tokens": 16, "temperature": 0, "extra_body": {"tool_choice": "none"}}
    tau.configure(providers={"llama": {"models": {"no-calls": no_calls}}})
    plugin = tau.fixture(
        "weather",
        tools=[tool("get_weather", city="string")],
        on={
            "context": {"unless": "foggy", **show},
            "before_llm_call": reply("foggy", modified_model_id="no-calls"),
            "tool:get_weather": reply(content="It is 17 degrees and foggy."),
        },
    )
    session, error = converse(tau, question)
    assert error == ""
    assert json.loads(plugin.requests("tool:get_weather")[0]["arguments"]) == {"city": "Oslo"}
    assert [said.role for said in session.history()] == ["user", "assistant", "tool", "assistant"]


def test_a_real_overflow_is_recognised(tau, api):
    session, error = converse(tau, "word " * CONTEXT_WINDOW)
    assert "context is too long" in error
    assert not session.all("retry")
