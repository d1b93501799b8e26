"""One prompt with one extension tool call, in taud and in its two peers."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from measure.provider import SHOUTED
from measure.rig import Rig
from measure.table import Line, interleave, timing

EXTENSIONS = Path(__file__).parents[1] / "extensions"
WARM = "warm daemon, compiled plugin"
Run = Callable[[], float]


def _pi(rig: Rig) -> Run | None:
    program = rig.peers / "pi" / "node_modules" / ".bin" / "pi"
    if not program.exists():
        return None
    home = rig.home()
    home.env |= {"PI_OFFLINE": "1", "PI_CODING_AGENT_DIR": str(home.path)}
    provider = {
        "baseUrl": rig.provider_url,
        "api": "openai-completions",
        "apiKey": "unused",
        "models": [{"id": "instant"}],
    }
    (home.path / "models.json").write_text(json.dumps({"providers": {"bench": provider}}))
    options = ["--provider", "bench", "--model", "instant", "-e", str(EXTENSIONS / "shout.ts")]
    return partial(home.time, [program, *options, "-p", "shout"], SHOUTED)


def _python_tau(rig: Rig) -> Run | None:
    program = rig.peers / "tau-ai" / "bin" / "tau"
    if not program.exists():
        return None
    home = rig.home()
    home.env |= {"TAU_OFFLINE": "1", "TAU_NO_UPDATE_CHECK": "1"}
    model = ["--provider", "bench", "--model", "instant"]
    endpoint = ["--base-url", rig.provider_url, "--api-key-env", "BENCH_KEY"]
    home.run([program, *model, *endpoint, "setup"])
    options = [*model, "-e", str(EXTENSIONS / "shout.py")]
    return partial(home.time, [program, *options, "-p", "shout"], SHOUTED)


def compare(rig: Rig) -> Iterator[Line]:
    peers = {"pi": _pi(rig), "Python Tau": _python_tau(rig)}
    plugins = ["shouter,tools=1"]
    cold_home = rig.home(plugins)
    prompt = [str(rig.tauctl), "run", "shout"]

    def cold() -> float:
        try:
            return cold_home.time(prompt, SHOUTED)
        finally:
            rig.stop(cold_home)

    with rig.daemon(plugins) as warm, rig.daemon() as bare:
        with_python = [*prompt, "-x", str(EXTENSIONS / "shout.py")]
        ours: dict[str, Run] = {
            WARM: partial(warm.home.time, prompt, SHOUTED),
            "cold daemon, compiled plugin": cold,
            "warm daemon, Python extension": partial(bare.home.time, with_python, SHOUTED),
        }
        installed = {name: run for name, run in peers.items() if run}
        taken = interleave(rig.size(9), ours | installed)

    times = {name: timing(seconds) for name, seconds in taken.items()}
    for case in ours:
        for peer in peers:
            limit = 0.1 if case == WARM else None
            yield Line(f"One prompt, {case}", times[case], peer, times.get(peer), limit)
