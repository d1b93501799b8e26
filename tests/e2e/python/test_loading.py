"""Which extensions load, and what a reload does."""

import re
import shlex
import subprocess
import sys

import psutil

from harness import BUILD, REPO, alive, processes_of, wait_for
from harness.steps import result_of
from python.extensions import host_of, wait_for_notice


def offering(name, answer="ran"):
    return f"def setup(tau): tau.register_tool(tool({name!r}, lambda a: {answer!r}))"


def python_tools(tau, *flags):
    return sorted(tool["name"] for tool in tau.json("tools", *flags) if tool["plugin"] == "python")


def test_a_session_without_extensions_starts_no_python(tau, extensions):
    extensions.add("_off.py", offering("off"))
    extensions.add(tau.project / ".tau/extensions/local.py", "note('ran')")
    session = tau.attach()
    assert session.prompt("hello").error == ""
    assert host_of(session) is None
    assert not [p for p in processes_of(tau.root) if "extension-host" in " ".join(p.cmdline())]
    assert extensions.noted("ran") == []


def test_what_a_tool_does_not_need_is_imported_only_on_demand(tau, provider, extensions):
    extensions.add(
        "lean.py",
        """
        import gc
        HEAVY = {"rich", "textual", "tomllib", "tau_agent.events", "tau_coding.events"}
        def look(arguments):
            note("start", [gc.isenabled(), sorted(HEAVY & sys.modules.keys())])
            exec("from tau_agent import *", names := {})
            return names["AgentStartEvent"]().type
        def setup(tau):
            tau.register_tool(tool("look", look))
        """,
    )
    assert result_of(tau.attach(), provider, "look") == "agent_start"
    assert extensions.noted("start") == [[True, []]]


def test_the_flags_choose_among_project_user_and_named_extensions(tau, extensions):
    extensions.add("user.py", offering("who", "user"))
    extensions.add("pack/extension.py", "from .helper import setup")
    extensions.add("pack/helper.py", offering("packed"))
    extensions.add("_off.py", offering("off"))
    extensions.add(tau.project / ".tau/extensions/a.py", "note('ran')\n" + offering("who", "mine"))
    extensions.add(tau.project / "lone.py", offering("lone"))
    extensions.write(
        tau.project / "repo/pyproject.toml", '[tool.tau]\nextensions = ["s/e/main.py"]'
    )
    extensions.add(tau.project / "repo/s/e/main.py", "from .helper import setup")
    extensions.add(tau.project / "repo/s/e/helper.py", offering("declared"))

    assert python_tools(tau, "-e", "lone.py") == ["lone", "packed", "who"]
    assert python_tools(tau, "--no-extensions", "-x", "lone.py", "-x", "repo") == [
        "declared",
        "lone",
    ]
    assert extensions.noted("ran") == []
    called = tau.ctl("call", "--project-extensions", "who")
    assert called.stdout.strip() == "mine"
    assert "the tool who is ignored: a registered it first" in called.stderr


def test_a_failing_extension_shows_its_line_and_loses_only_its_own(tau, extensions):
    broken = extensions.add(
        "broken.py",
        """
        def setup(tau):
            tau.register_tool(tool("lost"))
            tau.send_user_message("too early")
        """,
    )
    extensions.add("internals.py", "from tau_coding.session import CodingSession")
    extensions.add("sound.py", offering("kept") + "; tau.on('tool_cal', print)")
    session = tau.attach()
    names = {tool.name for tool in tau.control.ListTools(session_id=session.id).tools}
    assert names & {"lost", "kept"} == {"kept"}
    report = session.submit("/session").output
    assert f'{broken}", line 8, in setup' in report
    assert "ExtensionError" in report
    assert "tau_coding.session" in report
    assert "tauctl docs python.md" in report
    (misspelt,) = (line for line in report.splitlines() if "'tool_cal'" in line)
    assert "sound" in misspelt
    assert "Did you mean 'tool_call'?" in misspelt


def test_reload_ends_the_old_generation_first_and_sees_edited_siblings(tau, provider, extensions):
    extensions.write("pack/words.py", "WORD = 'old'")
    extensions.add(
        "pack/extension.py",
        """
        from .words import WORD
        def setup(tau):
            note("life", f"setup {WORD}")
            tau.register_tool(tool("word", lambda arguments: WORD))
            tau.add_prompt_guideline(f"Say {WORD}.")
            tau.on("session_start", lambda event: note("life", f"start {WORD} {event.reason}"))
            @tau.on("session_shutdown")
            async def leave(event):
                await asyncio.sleep(0.2)
                note("life", f"shutdown {WORD} {event.reason}")
        """,
    )
    session = tau.attach()
    assert result_of(session, provider, "word") == "old"
    extensions.write("pack/words.py", "WORD = 'new'")
    session.submit("/reload")
    assert result_of(session, provider, "word") == "new"
    assert "Say new." in provider.last.system
    assert "Say old." not in provider.last.system
    pid = host_of(session).pid
    session.quit()
    assert extensions.noted("life") == [
        *("setup old", "start old startup", "shutdown old reload"),
        *("setup new", "start new reload", "shutdown new quit"),
    ]
    wait_for(lambda: not alive(pid), "the host to end")


def test_reload_finds_a_sessions_first_extension(tau, extensions):
    session = tau.attach()
    session.submit("/session")
    extensions.add("late.py", offering("late"))
    session.submit("/reload")
    assert session.call("late").content == "ran"


def test_host_python_chooses_the_interpreter_and_a_lack_is_explained(tau, extensions):
    extensions.add("one.py", offering("one"))
    bare = tau.root / "bare"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", bare], check=True)
    tau.configure(host={"python": str(bare / "bin/python")})
    session = tau.attach()
    wait_for_notice(session, f"-m pip install -r {BUILD.resolve()}/lib/tau/extension-lib")
    assert session.prompt("hello").error == ""

    tau.configure(host={"python": sys.executable})
    session.submit("/reload")
    assert session.call("one").content == "ran"
    assert psutil.Process(host_of(session).pid).cmdline()[0] == sys.executable


def test_host_python_as_a_bare_name_is_found_on_the_clients_path(tau, extensions):
    extensions.add(
        "who.py", "def setup(tau): tau.register_tool(tool('who', lambda a: os.environ['WHO']))"
    )
    for folder, mode in (("unusable", 0o644), ("first", 0o755), ("second", 0o755)):
        wrapper = tau.root / folder / "own-python"
        wrapper.parent.mkdir()
        wrapper.write_text(f'#!/bin/sh\nWHO={folder} exec {shlex.quote(sys.executable)} "$@"\n')
        wrapper.chmod(mode)
    tau.configure(host={"python": "own-python"})
    assert "there is none at own-python" in tau.ctl("call", "who", status=1).stderr

    path = f"{tau.root}/unusable:{tau.root}/first:{tau.root}/second:{tau.env['PATH']}"
    assert tau.ctl("call", "who", env={"PATH": path}).stdout.strip() == "first"


def test_the_guides_example_passes_the_guides_test(tau, extensions):
    example, test = re.findall(r"```python\n(.*?)```", (REPO / "docs/python.md").read_text(), re.S)
    extensions.write("dice.py", example)
    assert tau.ctl("call", "roll", '{"sides": 1}').stdout.strip() == "1"
    tau.stop()
    extensions.write("test_dice.py", test)
    environment = {**tau.env, "PYTHONPATH": str(BUILD / "lib/tau/extension-lib")}
    subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=extensions.folder, env=environment, check=True
    )
