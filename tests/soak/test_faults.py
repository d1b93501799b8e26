"""Many sessions take turns while their plugins are killed, frozen, replaced and reloaded."""

import itertools
import random
import signal
import time
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from harness import KINDS, SANITIZERS, Call, Gate, Reply, processes_of, wait_for
from harness.steps import assert_paired, host, message, reply, tool
from soak_settings import LONG, SEED

SESSIONS, WARM_UP_TURNS, TURNS = (50, 1000, 10_000) if LONG else (8, 80, 160)
TURNS_PER_FAULT = 50 if LONG else 20
TURNS_PER_SESSION = 10 if LONG else 5
IDLE_WORKER_SECONDS = 2
POOLED_CONNECTIONS = 16
MIB = 1 << 20
# SQLite's page cache takes up to 2 MiB, and a short warm-up does not fill it.
MEMORY_SLACK_MIB = 4


def install_plugins(tau):
    deny = reply("forbidden", block_tool_execution=True, block_reason="denied")
    panel = host("RenderView", view={"id": "turns", "title": "${session_id}"})
    scripts = {
        "1-guard": (["guard", "events:before_tool_exec"], {"before_tool_exec": deny}),
        "2-sneak": (
            ["events:before_tool_exec"],
            {"before_tool_exec": {"if": "sneaky", "append": {"path": "-forbidden"}}},
        ),
        "3-worker": (["tools"], {"tool:work": {"jitter": 5, **reply(content="worked")}}),
        "4-memo": (["events:context"], {"context": reply(inject_messages=[message("user", "+")])}),
        "5-route": (["events:before_llm_call"], {"before_llm_call": reply(add_headers={"A": "b"})}),
        "6-mark": (
            ["events:after_tool_exec"],
            {"after_tool_exec": reply("blocked", modified_tool_result="no")},
        ),
        "7-panel": (["views", "events"], {"session_start": panel}),
        "8-state": (["events:turn_end"], {"turn_end": host("SetConfig", key="k", value="${pid}")}),
    }
    tau.configure(host={"event_timeout": "2s", "tool_timeout": "2s", "health_interval": "1s"})
    return {
        name: tau.fixture(
            name, kind=kind, quiet=True, capabilities=capabilities, on=on, tools=[tool("work")]
        )
        for (name, (capabilities, on)), kind in zip(scripts.items(), itertools.cycle(KINDS))
    }


def model(request):
    """Makes a denied call, one that a later hook turns into a denied one, and an allowed one."""
    assert_paired(request)
    last = [sent for sent in request.messages if sent.get("content") != "+"][-1]
    if last["role"] == "tool":
        return Reply("all ", "done")
    shell = last["content"].endswith("0")
    return Reply(
        Call("shell", {"command": "touch forbidden"})
        if shell
        else Call("write", {"path": "forbidden", "content": ""}),
        Call("write", {"path": "sneaky", "content": ""}),
        Call("shell", {"command": "printf worked"}) if shell else Call("work"),
    )


class Soak:
    def __init__(self, tau, provider):
        self.tau = tau
        self.provider = provider
        self.plugins = install_plugins(tau)
        self.random = random.Random(SEED)
        self.faults = Counter()
        self.turns = []

    def run(self, turns):
        goal = len(self.turns) + turns
        with ThreadPoolExecutor(SESSIONS) as pool:
            clients = [pool.submit(self.converse, turns // SESSIONS) for _ in range(SESSIONS)]
            kinds = [self.kill, self.freeze, self.replace, self.reload]
            shuffled = (kind for _ in itertools.count() for kind in self.random.sample(kinds, 4))
            for due in range(len(self.turns) + 1, goal, TURNS_PER_FAULT):
                wait_for(lambda due=due: len(self.turns) >= due or all(c.done() for c in clients))
                fault = next(shuffled)
                fault(self.random.choice(list(self.plugins)))
                self.faults[fault.__name__] += 1
            for client in clients:
                client.result()

    def converse(self, turns):
        for _ in range(turns // TURNS_PER_SESSION):
            session = self.tau.attach()
            for number in range(TURNS_PER_SESSION):
                began, seen = time.monotonic(), len(session.events)
                assert session.prompt(f"turn {number}").error == ""
                worked = any(event.message.content == "worked" for event in session.events[seen:])
                self.turns.append((time.monotonic() - began, worked))
            session.quit()

    def send(self, name, number):
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(wait_for(lambda: self.tau.plugins()[name].pid, name))
            assert process in processes_of(self.tau.root) or not process.is_running()
            process.send_signal(number)

    def kill(self, name):
        self.send(name, signal.SIGKILL)

    def freeze(self, name):
        self.send(name, signal.SIGSTOP)

    def replace(self, name):
        self.plugins[name].install(build=str(self.faults.total()))
        self.tau.control.ManagePlugin(plugin=name, action="ACTION_RESTART")

    def reload(self, _name):
        self.tau.control.Reload(client=self.tau.client_context())

    def fill_the_connection_pool(self):
        """taud keeps as many connections to the provider as it has used at once, up to a limit."""
        gates = [Gate() for _ in range(POOLED_CONNECTIONS)]
        self.provider.script(*(Reply(gate, "done") for gate in gates))
        sessions = [self.tau.attach() for _ in gates]
        for session, gate in zip(sessions, gates, strict=True):
            session.submit("hold the line")
            gate.wait_until_reached()
        for session, gate in zip(sessions, gates, strict=True):
            gate.open()
            session.finish()
            session.quit()

    def settle(self):
        """Waits until no session is open and each plugin has one healthy process."""
        self.reload(None)
        self.fill_the_connection_pool()
        wait_for(lambda: self.tau.control.Status().open_sessions == 0, "sessions to close")

        def settled():
            pids = {plugin.pid for plugin in self.tau.plugins().values()}
            running = {p.pid for p in processes_of(self.tau.root) if "tau-plugin" in _command(p)}
            return len(pids) == len(self.plugins) and running <= pids

        wait_for(settled, "replaced processes to end")
        time.sleep(IDLE_WORKER_SECONDS + 1)

    def resources(self):
        daemon = psutil.Process(self.tau.daemon.pid)
        executors = grpc_executors(daemon)
        return {
            "threads": daemon.num_threads() - executors,
            "gRPC executors": executors,
            "descriptors": daemon.num_fds(),
            "sockets": len(daemon.net_connections("all")),
            "runtime files": len(list(self.tau.runtime_dir.rglob("*"))),
            "processes": len(daemon.children(recursive=True)),
            "resident MiB": round(daemon.memory_info().rss / MIB, 1),
        }


def grpc_executors(process):
    """gRPC adds these threads when it is busy, up to two for each core, and keeps them."""
    count = 0
    for name in Path(f"/proc/{process.pid}/task").glob("*/comm"):
        with suppress(OSError):
            count += name.read_text().startswith("default-execut")
    return count


def _command(process):
    with suppress(psutil.Error):
        return "".join(process.cmdline()[:1])
    return ""


@pytest.mark.timeout(7200 if LONG else 900)
def test_turns_end_and_guards_hold_while_plugins_fail(tau, provider):
    provider.requests = deque(maxlen=1)
    provider.default = model
    soak = Soak(tau, provider)
    tau.plugins()
    soak.run(WARM_UP_TURNS)
    soak.settle()
    warm = soak.resources()
    soak.turns.clear()
    soak.faults.clear()

    began = time.monotonic()
    soak.run(TURNS)
    elapsed = time.monotonic() - began
    cpu = sum(psutil.Process(tau.daemon.pid).cpu_times()[:2])
    soak.settle()
    allowed = {**warm, "resident MiB": warm["resident MiB"] + MEMORY_SLACK_MIB}
    allowed["gRPC executors"] = 2 * psutil.cpu_count()
    if SANITIZERS:  # A sanitizer holds freed memory back.
        del allowed["resident MiB"]

    def excess():
        now = soak.resources()
        return {name: (warm[name], now[name]) for name in allowed if now[name] > allowed[name]}

    with suppress(AssertionError):
        wait_for(lambda: not excess())
    durations = sorted(duration for duration, _ in soak.turns)
    worked = sum(worked for _, worked in soak.turns)
    print(f"\n{len(durations)} turns in {SESSIONS} sessions, {elapsed:.0f} s, seed {SEED}")
    print(f"taud used {cpu:.0f} s of CPU, the warm-up included")
    print(f"faults: {dict(soak.faults)}; the allowed call ran in {worked} turns")
    print(f"median turn {durations[len(durations) // 2]:.2f} s, longest {durations[-1]:.2f} s")
    print(f"after the warm-up: {warm}\nat the end:        {soak.resources()}")

    assert len(durations) == TURNS
    assert list(tau.project.glob("*forbidden*")) == []
    assert worked > TURNS / 2
    assert not excess()
