import json

from harness import Call
from harness.steps import host, reply, tool


def read_until(client, text):
    """The lines that a following command prints, up to the first that holds `text`."""
    lines = []
    for line in client.stdout:
        lines.append(line)
        if text in line:
            return lines
    raise AssertionError(f"no {text!r} in {lines}")


def test_plugins_in_json_and_as_a_table(tau):
    tau.fixture("a", capabilities=["tools"], kind="v2")
    tau.fixture("broken", on={"start": {"exit": 3}})
    good, broken = tau.json("plugins")
    assert good.pop("pid") > 0
    expected = {"name": "a", "file": "tau-plugin-a", "state": "ready", "protocol": 2}
    expected |= {"capabilities": ["tools"], "restarts": 0, "error": ""}
    assert good.items() >= expected.items()
    assert broken["error"]

    header, first, *rest = tau.ctl("plugins").stdout.splitlines()
    assert first.index("tau-plugin-a") == header.index("FILE")
    assert broken["error"].splitlines()[0] in "\n".join(rest)
    assert "tau-plugin-broken" in tau.ctl("reload", status=1).stderr


def test_tools_and_commands(tau):
    tau.install("tau-plugin-hello")
    (greet,) = tau.json("tools", "plugin:hello:hello_greet")
    assert greet in tau.json("tools")
    assert greet.pop("input_schema")["properties"]["name"]["type"] == "string"
    assert greet == {
        "id": "plugin:hello.hello_greet",
        "name": "hello_greet",
        "plugin": "hello",
        "description": "Greets someone by name.",
    }
    assert "Whom to greet" in tau.ctl("tools", "hello_greet").stdout
    assert "tauctl tools" in tau.ctl("tools", "nothing", status=1).stderr
    assert "/hello panel" in tau.ctl("commands").stdout
    assert "hello" in [command["name"] for command in tau.json("commands")]


def test_call_prints_the_result_and_its_exit_status_tells_the_outcome(tau):
    block = reply("secret", block_tool_execution=True, block_reason="private")
    tau.fixture("policy", tools=[tool("echo")], on={"before_tool_exec": block})
    assert tau.ctl("call", "echo").stdout == "{}\n"
    assert tau.json("call", "echo", "-", input='{"a": 1}')["content"] == '{"a":1}'
    assert "absent" in tau.ctl("call", "read", '{"path": "absent"}', status=1).stdout
    blocked = tau.ctl("call", "read", '{"path": "secret"}', status=1)
    assert (blocked.stdout, blocked.stderr) == ("", "blocked by policy: private\n")


def test_disable_enable_restart_and_pin(tau):
    tau.fixture("a")
    assert tau.json("plugin", "disable", "a")["plugin"]["state"] == "disabled"
    first = tau.json("plugin", "enable", "tau-plugin-a")["plugin"]
    assert tau.json("plugin", "restart", "a")["plugin"]["pid"] not in (0, first["pid"])
    assert tau.ctl("plugin", "pin", "a").stdout
    assert "nobody" in tau.ctl("plugin", "restart", "nobody", status=None).stderr


def test_logs_follow_one_plugin(tau):
    say = {"tool:*": {"print": {"to": "stderr", "text": "[WARN] said ${arguments}\n"}}}
    tau.fixture("a", tools=[tool("a")], on=say)
    tau.fixture("b", tools=[tool("b")], on=say)
    tau.ctl("call", "a", '{"n": "before"}')
    follower = tau.spawn("logs", "-f", "--json", "a")
    lines = read_until(follower, "before")
    tau.ctl("call", "b", '{"n": "other"}')
    tau.ctl("call", "a", '{"n": "after"}')
    lines += read_until(follower, "after")
    said = [line for line in map(json.loads, lines) if "said" in line["text"]]
    assert [(line["source"], line["level"]) for line in said] == [("tau-plugin-a", "WARN")] * 2
    assert len(tau.ctl("logs", "-n", "2").stdout.splitlines()) == 2


def test_views_show_and_follow_panels(tau):
    tau.install("tau-plugin-hello")
    assert tau.json("views") == []
    tau.ctl("run", "/hello watch")
    assert tau.json("views")[0]["view"]["id"] == "watch"
    follower = tau.spawn("views", "-f")
    read_until(follower, "Refreshes: 1")
    tau.ctl("run", "/hello watch")
    read_until(follower, "Refreshes: 2")
    tau.ctl("run", "/hello close")
    read_until(follower, "hello closed watch")


def test_sessions_as_text(tau, provider):
    provider.script(Call("shell", {"command": "seq 9"}), "It counts to **nine**.")
    tau.ctl("run", "count")
    short_id, *_, title = tau.ctl("sessions").stdout.splitlines()[1].split()
    assert title == "count"
    shown = tau.ctl("sessions", "show", short_id).stdout
    for part in ("❯ count", "✓ shell seq 9", "    9\n", "It counts to **nine**."):
        assert part in shown


def test_docs_are_listed_searched_and_read(tau):
    assert "cli.md" in tau.ctl("docs").stdout
    assert "chat.md" in tau.ctl("docs", "scrollback").stdout
    assert tau.ctl("docs", "cli.md").stdout.startswith("# ")


def test_trace_shows_a_diff_and_emit_replays_its_step(tau, provider):
    rewrite = reply("rm ", modified_tool_arguments='{"command":"echo safe"}')
    plugin = tau.fixture("safety", on={"before_tool_exec": rewrite})
    provider.script(Call("shell", {"command": "rm x"}), Call("shell", {"command": "true"}))
    tau.ctl("run", "go")
    lines = tau.ctl("trace").stdout.splitlines()
    at = next(i for i, line in enumerate(lines) if "changed" in line)
    assert "before_tool_exec shell" in lines[at]
    assert "safety (tau-plugin-safety)" in lines[at]
    assert [line.strip() for line in lines[at + 1 : at + 4]] == [
        "arguments",
        '- {"command":"rm x"}',
        '+ {"command":"echo safe"}',
    ]

    assert '      arguments {"command":"true"}' in lines

    emit = ("plugin", "emit", "safety", "before_tool_exec")
    assert "echo safe" in tau.ctl(*emit, "--step", lines[at].split()[0]).stdout
    tau.ctl(*emit, "--replay")
    assert plugin.payloads("before_tool_exec")[-1]["arguments"] == '{"command":"true"}'
    assert "tauctl trace" in tau.ctl(*emit, "--step", "999", status=1).stderr
    assert len(provider.requests) == 3


def test_emit_needs_no_model_and_names_what_the_event_ignores(tau):
    tau.fixture("a", on={"turn_end": [host("Notify", message="seen"), reply(block_reason="late")]})
    done = tau.ctl("plugin", "emit", "a", "turn_end")
    assert "late" in done.stdout
    assert "turn_end ignores block_reason" in done.stderr
    assert tau.json("plugin", "emit", "a", "turn_end")["ignored_fields"] == ["block_reason"]


def test_check_doctor_and_metrics(tau, provider):
    hello = tau.install("tau-plugin-hello")
    assert {item["outcome"] for item in tau.json("plugin", "check", hello)} == {"ok"}
    script = tau.project / "not-a-plugin"
    script.write_text("#!/bin/sh\nexit 3\n")
    script.chmod(0o755)
    report = tau.ctl("plugin", "check", "not-a-plugin", status=1).stdout
    assert "fail  " in report
    assert "→ " in report
    assert tau.ctl("doctor").stdout.startswith("ok    daemon: taud ")
    tau.ctl("run", "go")
    assert 'model="small"' in tau.ctl("metrics").stdout
