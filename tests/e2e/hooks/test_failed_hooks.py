"""What a turn does about a hook that fails, or that is too large to send."""

import pytest

from harness import KINDS, wait_for
from harness.steps import reply, result_of, tool

FAIL = {"error": "out of order"}
BLOCKING = {"on_failure": "block"}


def test_a_hook_that_times_out_is_cancelled_and_skipped_with_a_warning(tau, provider):
    slow = tau.fixture("slow", {"event_timeout": "1s"}, capabilities=["events:context"])
    slow.on("context", {"wait": "never", **reply(inject_system_prompt="too late")})
    tau.fixture("sound").on("context", reply(inject_system_prompt="in time"))
    done = tau.ctl("run", "go")
    assert done.stdout == "done\n"
    assert "slow" in done.stderr
    assert provider.last.system.endswith("in time")
    assert "too late" not in provider.last.system
    assert slow.wait_for_results("context") == [{"canceled": True}]
    assert tau.plugins()["slow"].restarts == 0


@pytest.mark.parametrize("event", ["context", "before_llm_call"])
def test_a_blocking_plugins_failure_stops_the_model_call(tau, provider, event):
    tau.fixture("policy", BLOCKING).on(event, FAIL)
    done = tau.ctl("run", "go", status=1)
    assert provider.requests == []
    assert "failed" in done.stderr
    assert "tauctl plugin" in done.stderr
    assert "policy" in done.stderr


def test_a_blocking_plugins_failure_withholds_the_result(tau, provider):
    (tau.project / "keys").write_text("hunter2")
    tau.fixture("a-redactor", BLOCKING).on("after_tool_exec", FAIL)
    later = tau.fixture("b")
    session = tau.attach()
    result = result_of(session, provider, "read", {"path": "keys"})
    assert "redactor" in result
    assert "tauctl plugin" in result
    assert session.history()[2].block.failure
    later.wait_for_calls("turn_end")
    assert "hunter2" not in f"{provider.last.body} {later.calls()} {session.history()}"


def test_a_blocking_plugins_failure_on_the_second_asking_blocks(tau, provider):
    tau.fixture("a-guard", BLOCKING).on("before_tool_exec", {"if": "changed", **FAIL})
    tau.fixture("b").on("before_tool_exec", {"append": {"command": " changed"}})
    assert "guard" in result_of(tau.attach(), provider, "shell", {"command": "touch"})
    assert list(tau.project.iterdir()) == []


def test_a_failure_in_an_observed_event_blocks_nothing(tau, provider):
    observed = ["session_start", "turn_start", "after_llm_call", "tool_execution_start"]
    tau.fixture("policy", BLOCKING, on=dict.fromkeys(observed, FAIL))
    assert result_of(tau.attach(), provider, "shell", {"command": "printf ran"}) == "ran"


@pytest.mark.parametrize("kind", KINDS[:2])
def test_a_16_mib_reply_is_accepted(tau, provider, kind):
    plugin = tau.fixture("big", kind=kind, capabilities=["tools"], tools=[tool("dump")])
    plugin.on("tool:dump", reply(content="${repeat:1048576:0123456789abcde\n}"))
    session = tau.attach()
    result = result_of(session, provider, "dump")
    assert result.startswith("0123456789abcde\n")
    assert result.count("\n") < 2010
    assert not session.history()[2].is_error


@pytest.mark.parametrize("on_failure", ["skip", "block"])
def test_an_event_too_big_for_a_plugin_is_a_failed_hook(tau, provider, on_failure):
    tau.configure(auto_compact={"enabled": False})
    tau.fixture("stock", {"on_failure": on_failure}, capabilities=["events:context"])
    session = tau.attach()
    provider.script("x" * (5 << 20))
    session.prompt("write a lot")
    ended = session.prompt("go on")
    said = wait_for(lambda: ended.error or session.notices())
    assert "stock" in said
    assert "/compact" in said
    assert "MiB" in said
    assert len(provider.requests) == (2 if on_failure == "skip" else 1)
    assert tau.plugins()["stock"].restarts == 0

    session.submit("/compact")
    assert tau.attach(session_id=session.id).prompt("and now?").error == ""
    assert len(provider.last.body) < 4 << 20
