"""What plugins can ask of the host, apart from dialogs and views."""

import json
import stat

import pytest

from harness import KINDS, Gate, Reply, wait_for
from harness.steps import host

BLOCK = {"url": "http://x", "retries": 3, "on": True, "cache": {"size": 5}, "cache.ttl": "1h"}
MISSING = {"value": "", "found": False}


def found(value):
    return {"value": value, "found": True}


@pytest.mark.parametrize("kind", KINDS)
def test_get_config_gives_the_plugins_yaml_as_json(tau, caller, kind):
    tau.configure(plugins={"notes": BLOCK})
    plugin, bare = caller("notes", kind=kind), caller("bare", kind=kind)
    session = tau.attach()
    assert json.loads(plugin.ask(session, "GetConfig")["value"]) == BLOCK
    values = {"url": '"http://x"', "retries": "3", "on": "true", "cache.size": "5"}
    for key, value in {**values, "cache.ttl": '"1h"'}.items():
        assert plugin.ask(session, "GetConfig", key=key) == found(value)
    assert plugin.ask(session, "GetConfig", key="absent") == MISSING
    assert bare.ask(session, "GetConfig") == MISSING


def test_the_host_answers_during_init(tau):
    tau.configure(plugins={"early": {"mode": "fast"}})
    calls = [host("GetConfig", key="mode"), host("GetSessionState"), host("Confirm", title="?")]
    plugin = tau.fixture("early", on={"Init": [*calls, host("Notify", message="hi")]})
    assert tau.plugins()["early"].state == "ready"
    config, state, confirm, notified = plugin.results("Init")
    assert config == found('"fast"')
    assert (state["found"], confirm["canceled"], notified) == (False, True, {})


def test_set_config_wins_over_yaml_and_survives_a_kill(tau, caller):
    tau.configure(plugins={"notes": BLOCK})
    plugin = caller("notes")
    config = tau.config_file.read_bytes()
    stored = {"retries": ' not "JSON" é\n', "a.b.c": "", "": "the whole block"}
    session = tau.attach()
    for key, value in stored.items():
        assert plugin.ask(session, "SetConfig", key=key, value=value) == {}
    tau.kill()
    state = tau.config_dir / "plugin-state.json"
    assert json.loads(state.read_text()) == {"notes": stored}
    assert stat.S_IMODE(state.stat().st_mode) == 0o600
    assert tau.config_file.read_bytes() == config
    session = tau.attach()
    for key, value in stored.items():
        assert plugin.ask(session, "GetConfig", key=key) == found(value)


def test_a_plugin_cannot_reach_anothers_config_by_naming_it(tau, caller):
    (tau.config_dir / "plugin-state.json").write_text('{"vault": {"token": "hunter2"}}')
    vault, other = caller("vault"), caller("other")
    session = tau.attach()
    assert other.ask(session, "GetConfig", plugin_name="vault", key="token") == MISSING
    other.ask(session, "SetConfig", plugin_name="vault", key="token", value="changed")
    assert vault.ask(session, "GetConfig", key="token") == found("hunter2")
    assert other.ask(session, "GetConfig", key="token") == found("changed")


def test_a_damaged_state_file_is_set_aside_and_reported(tau, caller):
    damaged = '{"notes": {"token": "hunter2"'
    (tau.config_dir / "plugin-state.json").write_text(damaged)
    plugin = caller("notes")
    assert plugin.ask(tau.attach(), "SetConfig", key="k", value="v") == {}
    [kept] = tau.config_dir.glob("plugin-state.json?*")
    assert kept.read_text() == damaged
    status = tau.ctl("status")
    assert kept.name in status.stdout + status.stderr
    assert "hunter2" not in tau.log() + status.stdout + status.stderr


def test_get_session_state_describes_the_named_or_the_active_session(tau, provider, caller):
    plugin = caller("curious")
    idle, busy = tau.attach(), tau.attach()
    idle.prompt("first")
    gate = Gate()
    provider.script(Reply("So far", gate))
    busy.submit("second")
    busy.wait("delta")

    state = json.loads(plugin.ask(idle, "GetSessionState")["state_json"])
    assert (state["session_id"], state["status"]) == (idle.id, "idle")
    assert state["model"] == {"id": "small", "url": f"{provider.url}/v1", "context_window": 10**6}
    assert state["system_prompt"] == provider.requests[0].system
    assert [message["content"] for message in state["messages"]] == ["first", "done"]
    assert (state["last_finish_reason"], state["last_usage"]["total_tokens"]) == ("stop", 15)
    assert state.keys() >= {"parameters", "created_at", "updated_at"}
    assert "sk-scripted-key" not in json.dumps(state)

    state = json.loads(plugin.ask(idle, "GetSessionState", session_id=busy.id)["state_json"])
    assert (state["status"], state["pending_assistant"]) == ("streaming", "So far")
    assert not plugin.ask(idle, "GetSessionState", session_id="no-such-session")["found"]


def test_a_hook_can_read_its_session_while_the_turn_waits_for_it(tau, provider):
    plugin = tau.fixture("curious", on={"context": host("GetSessionState")})
    session = tau.attach()
    session.prompt("hi")
    assert json.loads(plugin.results("context")[0]["state_json"])["session_id"] == session.id


def test_get_available_models_lists_the_configured_ones(tau, provider, caller):
    plugin = caller("curious")
    models = plugin.ask(tau.attach(), "GetAvailableModels")["models"]
    assert sorted(models) == ["large", "small"]


def test_a_notification_goes_to_the_session_being_served(tau, provider, caller):
    plugin = caller("bell", capabilities=["commands"])
    served, other = tau.attach(), tau.attach()
    other.prompt("most recent")
    for level in ("info", "warn", "error"):
        plugin.ask(served, "Notify", level=level, message="ding")
        notice = served.wait("notice")
        assert (notice.level, notice.source, notice.text) == (level, "bell", "ding")
        assert not notice.diagnostic
    other.prompt("again")
    assert "ding" not in other.notices()
    done = tau.ctl("run", "/bell")
    assert "ding" in done.stderr


def test_a_notification_outside_a_call_goes_to_the_most_recently_active_session(tau, provider):
    step = {"background": True, "wait": "now", **host("Notify", level="info", message="ding")}
    plugin = tau.fixture("bell", capabilities=["tools"], on={"Init": step})
    active, other = tau.attach(), tau.attach()
    active.prompt("hi")
    plugin.release("now")
    assert active.wait("notice").text == "ding"
    assert other.notices() == ""


def test_log_writes_one_line_with_the_plugins_name_and_fields(tau, caller):
    entry = {"level": "warn", "message": "low\non ink", "fields": {"colour": "cyan"}}
    caller("printer").ask(tau.attach(), "Log", entry=entry)
    [line] = wait_for(lambda: [line for line in tau.log().splitlines() if "on ink" in line])
    for fact in ("printer", "WARN", "low", "colour=cyan"):
        assert fact in line


def test_entries_are_limited_singly_and_for_each_session_also_after_a_restart(tau, caller):
    plugin = caller("notes", quiet=True)

    def append(session, size):
        entry = {"entry_namespace": "notes", "data_json": f'"${{repeat:{size >> 4}:{"x" * 16}}}"'}
        return plugin.ask(session, "AppendEntry", entry=entry).get("error", "")

    session = tau.attach()
    session.prompt("so that the session is stored")
    assert "4 MiB" in append(session, 4 << 20)
    nearly_4_mib = (4 << 20) - 1024
    assert [append(session, nearly_4_mib) for _ in range(8)] == [""] * 8
    assert "32 MiB" in append(session, 16 << 10)
    assert append(session, 16) == ""
    assert append(tau.attach(), 16 << 10) == ""

    tau.restart()
    resumed = tau.attach(session_id=session.id)
    assert "32 MiB" in append(resumed, 16 << 10)
    assert len(tau.control.GetSession(session_id=session.id).entries) == 9
