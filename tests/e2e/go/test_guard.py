"""tau-plugin-guard, under the real daemon."""

import json
import re

import pytest
import yaml

from harness import REPO, Call
from harness.steps import reply, result_of


def guard(tau, **policy):
    tau.install("tau-plugin-guard")
    tau.configure(plugins={"guard": policy})


def shell(command):
    return json.dumps({"command": command})


def begin_shell(session, command):
    return session.control.begin(
        "CallTool", session_id=session.id, tool="shell", arguments=shell(command)
    )


def test_a_policy_denies_redacts_and_instructs_in_one_turn(tau, provider):
    guard(
        tau,
        deny=[{"tool": "shell", "pattern": r"\btouch\s", "reason": "Make no files."}],
        redact=[r"ACME-\d+"],
        prompt="Mind the policy.",
    )
    (tau.project / "notes").write_text("licence ACME-1234\nDB_PASSWORD=hunter2hunter2\n")
    provider.script(
        Call("shell", {"command": "true\ntouch\tmade"}, id="c1"),
        Call("read", {"path": "notes"}, id="c2"),
    )
    tau.ctl("run", "go")

    assert provider.last.system.count("Mind the policy.") == 1
    assert "Make no files." in provider.last.results["c1"]
    assert not (tau.project / "made").exists()
    assert "licence [redacted]" in provider.last.results["c2"]
    stored = tau.ctl("sessions", "export", tau.json("sessions")[0]["id"]).stdout
    for secret in ("ACME-1234", "hunter2"):
        assert secret not in stored + provider.last.body.decode()


def test_with_no_policy_it_only_redacts(tau):
    tau.install("tau-plugin-guard")
    assert tau.plugins()["guard"].guard
    output = tau.ctl("call", "shell", shell("echo API_TOKEN=0123456789")).stdout
    assert output.strip() == "API_TOKEN=[redacted]"


def test_rules_hold_as_yaml_delivers_them(tau):
    tau.install("tau-plugin-guard")
    rule = "plugins:\n guard:\n  deny:\n  - tool: write, shell\n    pattern: "
    tau.config_file.write_text(rule + "|\n      touch\n")
    assert "the policy covers" in tau.ctl("call", "shell", shell("touch made"), status=1).stderr
    tau.config_file.write_text(rule + "0777\n")
    tau.ctl("reload", status=None)
    assert "single quotes" in tau.ctl("call", "shell", shell("true"), status=1).stderr


def test_a_variable_that_cannot_be_redacted_is_warned_of(tau):
    guard(tau, redact_env=["UNSET", "SHORT", "LONG"])
    reload = tau.ctl("reload", env={"SHORT": "abc", "LONG": "open sesame"})
    said = reload.stdout + reload.stderr
    assert "UNSET is not set" in said
    assert "SHORT has fewer than 6 bytes" in said
    assert "LONG" not in said
    assert tau.ctl("call", "shell", shell("echo open sesame")).stdout.strip() == "[redacted]"


def test_only_a_yes_lets_a_questioned_call_run(tau):
    guard(tau, ask=["touch"], deny=["forbidden"])
    session = tau.attach("dialogs")
    for name, answer in (("no", {}), ("gone", {"canceled": True}), ("yes", {"confirmed": True})):
        call = begin_shell(session, f"touch {name}")
        dialog = session.wait("dialog")
        assert dialog.question.title == "Allow shell?"
        assert f"touch {name}" in dialog.question.description
        session.answer(dialog, **answer)
        assert call.result().is_error == (name != "yes")
    assert session.call("shell", shell("touch forbidden")).block.plugin == "guard"
    assert len(session.all("dialog")) == 3
    assert [path.name for path in tau.project.iterdir()] == ["yes"]


def test_a_question_goes_only_to_its_own_session(tau):
    guard(tau, ask=["echo"])
    sessions = {name: tau.attach("dialogs") for name in ("one", "two")}
    calls = {name: begin_shell(session, f"echo {name}") for name, session in sessions.items()}
    dialogs = {name: session.wait("dialog") for name, session in sessions.items()}
    for name, session in sessions.items():
        session.answer(dialogs[name], confirmed=True)
        assert calls[name].result().content.strip() == name
        assert [f"echo {name}" in d.question.description for d in session.all("dialog")] == [True]


def test_with_nobody_to_ask_the_call_is_blocked(tau):
    guard(tau, ask=[{"tool": "shell"}])
    assert "nobody answered" in tau.ctl("call", "shell", shell("touch made"), status=1).stderr
    assert not (tau.project / "made").exists()


def test_a_later_plugins_rewrite_is_judged_too(tau):
    guard(tau, deny=["touch"])
    rewrite = reply(modified_tool_arguments=shell("touch made"))
    tau.fixture("later", on={"before_tool_exec": rewrite})
    assert tau.attach().call("shell", shell("true")).block.plugin == "guard"
    assert not (tau.project / "made").exists()


@pytest.mark.parametrize(
    ("policy", "cause"),
    [({"denny": ["x"]}, 'unknown key "denny"'), ({"deny": ["("]}, "deny rule 1")],
)
def test_a_bad_policy_blocks_every_tool_until_it_is_mended(tau, policy, cause):
    guard(tau, **policy)
    assert cause in tau.ctl("call", "shell", shell("touch made"), status=1).stderr
    assert not (tau.project / "made").exists()
    reload = tau.ctl("reload", status=None)
    assert cause in reload.stdout + reload.stderr

    tau.ctl("plugin", "disable", "guard")
    tau.ctl("call", "shell", shell("true"))
    tau.ctl("plugin", "enable", "guard")
    tau.ctl("call", "shell", shell("true"), status=1)

    tau.configure(plugins={"guard": None})
    tau.ctl("reload")
    tau.ctl("call", "shell", shell("touch made"))
    assert (tau.project / "made").exists()


def test_it_judges_a_turn_too_large_for_a_stock_plugin(tau, provider):
    guard(tau, deny=["^needle"], prompt="Mind the policy.")
    arguments = {"path": "big", "content": "needle" + "x" * (5 << 20)}
    assert "the policy covers" in result_of(tau.attach(), provider, "write", arguments)
    assert "Mind the policy." in provider.last.system


def test_the_documented_policy_works(tau):
    page = (REPO / "docs/guard.md").read_text()
    guard(tau, **yaml.safe_load(re.search(r"```yaml\n(.*?)```", page, re.S)[1])["plugins"]["guard"])
    assert "deny    read, write, edit with path matching" in tau.ctl("run", "/guard").stdout
    payload = re.search(r"before_tool_exec '(.*)'", page)[1]
    emitted = tau.ctl("plugin", "emit", "guard", "before_tool_exec", payload).stdout
    assert "Delete files one by one." in emitted
    assert "## Redaction" in tau.ctl("docs", "plugins/guard.md").stdout
