"""The daemon is killed at random moments, and nothing that it acknowledged is lost."""

import itertools
import json
import random
import time
from collections import defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import grpc
import pytest

from harness import Call, Reply, processes_of, wait_for
from harness.control import Session
from harness.steps import assert_paired, host
from soak_settings import LONG, SEED

KILLS = 200 if LONG else 8


def model(request):
    if request.messages[-1]["role"] == "tool":
        return Reply("all ", "done")
    return Reply("Let me see.", Call("shell", {"command": "sleep 600 & sleep 0.02"}), Call("docs"))


class Clients:
    """Works on the daemon until it dies, and remembers what it acknowledged."""

    def __init__(self, tau):
        self.tau = tau
        self.numbers = itertools.count()
        self.prompts = defaultdict(set)
        self.messages = defaultdict(set)
        self.keys = set()

    def converse(self, control, session_id):
        with suppress(grpc.RpcError):
            session = Session(control, client=self.tau.client_context(), session_id=session_id)
            try:
                while True:
                    for _ in range(2):  # The second waits in the queue.
                        prompt = f"prompt {next(self.numbers)}"
                        session.submit(prompt)
                        self.prompts[session.id].add(prompt)
                    assert [session.wait("turn_ended").error for _ in range(2)] == ["", ""]
            finally:
                for message in session.all("message"):
                    self.messages[session.id].add(message.id)

    def write_state(self, control):
        with suppress(grpc.RpcError):
            session = Session(control, client=self.tau.client_context(), ephemeral=True)
            while True:
                key = str(next(self.numbers))
                assert session.submit(f"/put {key}").output == "{}"
                self.keys.add(key)

    def check_state(self):
        if self.keys:
            stored = json.loads((self.tau.config_dir / "plugin-state.json").read_text())
            assert self.keys <= stored["store"].keys()

    def check_session(self, session_id, history):
        prompts = [message.content for message in history if message.role == "user"]
        assert self.prompts[session_id] <= set(prompts)
        assert len(set(prompts)) == len(prompts)
        assert self.messages[session_id] <= {message.id for message in history}


@pytest.mark.timeout(3600 if LONG else 900)
def test_kills_lose_nothing_and_leave_no_process(tau, provider):
    provider.requests = deque(maxlen=1)
    provider.default = model
    put = host("SetConfig", key="${args}", value="v")
    tau.fixture("store", quiet=True, commands=[{"name": "put"}], on={"command:put": put})
    tau.fixture("parent", quiet=True, kind="v2", on={"Init": {"spawn": "grandchild"}})
    clients = Clients(tau)
    chance = random.Random(SEED)
    longest_wait = 0

    for number in range(KILLS):
        control = tau.control
        if number % 4:
            control.ListPlugins()
        resumed = chance.choice([*clients.prompts, ""])
        with ThreadPoolExecutor(3) as pool:
            work = [pool.submit(clients.converse, control, each) for each in (resumed, "")]
            work.append(pool.submit(clients.write_state, control))
            time.sleep(chance.uniform(0, 0.5 if number % 4 else 0.1))
            tau.daemon.kill()
            killed = time.monotonic()
            wait_for(lambda: not processes_of(tau.root), "every process to end")
            longest_wait = max(longest_wait, time.monotonic() - killed)
            for job in work:
                job.result()
        tau.kill()
        clients.check_state()

    provider.default = "done"
    stored = [session.id for session in tau.control.ListSessions().sessions]
    assert set(stored) >= clients.prompts.keys()
    for session_id in stored:
        session = tau.attach(session_id=session_id)
        clients.check_session(session_id, session.snapshot.messages)
        assert session.prompt("still there?").error == ""
        assert_paired(provider.last)
        session.quit()
    messages = sum(map(len, clients.messages.values()))
    print(f"\n{KILLS} kills, seed {SEED}: {messages} messages and {len(clients.keys)} state writes")
    print(f"kept, {len(stored)} sessions resumed, processes gone within {longest_wait:.2f} s")
    assert messages
    assert clients.keys
