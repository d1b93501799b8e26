"""Nothing that an extension does takes the session down."""

from harness import Call, wait_for
from harness.steps import result_of
from python.extensions import host_of, wait_for_notice


def test_print_and_sys_exit_cost_nothing(tau, provider, extensions):
    extensions.add("early.py", "print('1|9|tcp|noise|grpc|'); sys.exit(1)")
    extensions.add(
        "rude.py",
        """
        async def leave():
            sys.exit(5)
        def setup(tau):
            tau.register_tool(tool("talk", lambda a: str(print("x" * 200_000, "\\nsaid aloud"))))
            tau.register_tool(tool("leave", lambda arguments: sys.exit(4)))
            tau.register_command("leave", lambda args, context: asyncio.create_task(leave()) and "")
            tau.register_command("stop", lambda args, context: asyncio.get_running_loop().stop())
            tau.on("agent_start", lambda event: sys.exit(6))
        """,
    )
    session = tau.attach()
    assert result_of(session, provider, "leave") == "sys.exit(4) was called"
    session.submit("/leave")
    session.submit("/stop")
    assert result_of(session, provider, "talk") == "None"
    for status in (1, 5, 6):
        wait_for_notice(session, f"sys.exit({status})")
    wait_for(lambda: "said aloud" in tau.log(), "the printed line in the log")
    assert host_of(session).restarts == 0


def test_a_segfault_fails_one_call_and_the_extensions_start_again(tau, provider, extensions):
    extensions.add(
        "fragile.py",
        """
        import ctypes
        def setup(tau):
            tau.register_tool(tool("crash", lambda arguments: ctypes.string_at(0)))
            tau.register_tool(tool("count", lambda arguments: str(len(tau.context.transcript))))
            tau.on("session_start", lambda event: note("started"))
        """,
    )
    session = tau.attach()
    assert "python" in result_of(session, provider, "crash")
    assert result_of(session, provider, "count") == "6"
    assert len(extensions.noted("started")) == 2


def test_a_blocked_loop_is_interrupted_only_when_nobody_waits_for_it(tau, provider, extensions):
    extensions.add(
        "blocker.py",
        """
        def hold(arguments):
            note("holding")
            while not os.path.exists("release"):
                time.sleep(0.02)
            os.remove("release")
            return "released"
        async def spin():
            while True:
                time.sleep(1)
        def setup(tau):
            tau.register_tool(tool("hold", hold))
            tau.register_command("spin", lambda args, context: asyncio.create_task(spin()) and "")
            tau.register_command("ping", lambda args, context: "pong")
            tau.on("input", lambda event: None)
        """,
    )
    tau.configure(host={"plugins": {"python": {"event_timeout": "3s"}}})
    session = tau.attach()

    held = tau.control.begin("CallTool", session_id=session.id, tool="hold", arguments="{}")
    extensions.wait("holding")
    # Its input hook times out, which makes taud check the host's health.
    assert session.prompt("meanwhile").error == ""
    (tau.project / "release").touch()
    assert held.result().content == "released"

    provider.script(Call("hold"))
    session.submit("again")
    extensions.wait("holding", 2)
    session.cancel()
    assert session.submit("/ping").output == "pong"
    wait_for_notice(session, "the tool hold failed: BlockedLoopError")

    session.submit("/spin")
    assert session.submit("/ping").output == "pong"
    wait_for_notice(session, "a background task failed: BlockedLoopError")
    assert host_of(session).restarts == 0


def test_a_loop_that_cannot_be_freed_gets_a_new_process(tau, extensions):
    extensions.add(
        "stubborn.py",
        """
        def hold(arguments):
            note("holding")
            while True:
                try:
                    time.sleep(600)
                except BaseException:
                    pass
        def setup(tau):
            tau.register_tool(tool("hold", hold))
            tau.register_tool(tool("ping"))
        """,
    )
    session = tau.attach()
    held = tau.control.begin("CallTool", session_id=session.id, tool="hold", arguments="{}")
    extensions.wait("holding")
    held.cancel()
    wait_for(lambda: host_of(session).restarts == 1, "a new host")
    assert session.call("ping").content == "ran"
    assert "in hold" in tau.log()


def test_a_new_guard_still_blocks_once_its_host_is_parked(tau, extensions):
    extensions.add(
        "guard.py",
        """
        def judge(event):
            if "crash" in str(event.arguments):
                os._exit(1)
        def setup(tau):
            tau.on("tool_call", judge)
        """,
    )
    session = tau.attach()

    def crash_until_parked():
        session.call("shell", '{"command": "echo crash"}')
        return host_of(session).state == "failed"

    wait_for(crash_until_parked, "the host to be parked")
    assert session.call("shell", '{"command": "touch made"}').block.failure
    assert not (tau.project / "made").exists()


def test_a_tool_timeout_that_equals_the_hosts_applies(tau, extensions):
    tau.configure(host={"tool_timeout": "1s", "plugins": {"python": {"tool_timeout": "1s"}}})
    extensions.add(
        "slow.py",
        """
        def setup(tau):
            tau.register_tool(tool("slow", lambda arguments: time.sleep(600)))
        """,
    )
    assert "timeout of 1s" in tau.attach().call("slow").content
