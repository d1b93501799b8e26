"""Turns against a server and a model that are not ours. scripts/try-llama runs these."""

import json
import os
import socket
import subprocess
import urllib.request
from pathlib import Path

import pytest

from harness import wait_for
from harness.steps import reply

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
    tau.configure(providers={"llama": provider})
    return request.param


def converse(tau, prompt):
    session = tau.attach()
    error = session.prompt(prompt).error
    for message in session.history():
        calls = [f"{call.name} {call.arguments}" for call in message.tool_calls]
        print(f"\n  {message.role}: {message.content[:300]!r}", *calls, end="")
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


def test_the_model_calls_a_plugins_tool_and_reads_the_result(tau, api):
    # A model this small calls nothing unless the server's grammar makes it. The plugin then
    # switches to settings without that, or it would call for ever.
    forced = {"tool_choice": "required" if api == "openai" else {"type": "any"}}
    settings = {"max_tokens": 200, "temperature": 0, "extra_body": forced}
    tau.configure(providers={"llama": {"models": {"forced": settings}}})
    schema = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
    plugin = tau.fixture(
        "weather",
        tools=[{"name": "get_weather", "description": "A city's weather.", "input_schema": schema}],
        on={
            "before_llm_call": {"unless": "17 degrees", **reply(modified_model_id="forced")},
            "tool:get_weather": reply(content="It is 17 degrees and foggy."),
        },
    )
    session, error = converse(tau, "Call get_weather for the city Oslo.")
    assert error == ""
    assert json.loads(plugin.requests("tool:get_weather")[0]["arguments"]) == {"city": "Oslo"}
    assert session.history()[-1].role == "assistant"


def test_a_real_overflow_is_recognised(tau, api):
    session, error = converse(tau, "word " * CONTEXT_WINDOW)
    assert "context is too long" in error
    assert not session.all("retry")
