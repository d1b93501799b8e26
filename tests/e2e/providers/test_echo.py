"""The provider that serves when there is no other."""


def test_it_says_that_it_is_no_model_and_reports_the_request(tau):
    reply = {"inject_system_prompt": "Speak Welsh.", "add_headers": {"X-Token": "hush"}}
    tau.fixture("alpha", tools=[{"name": "greet"}], on={"before_llm_call": {"reply": reply}})
    done = tau.ctl("run", "call me maybe")
    assert "not a model" in done.stderr
    for shown in ("Speak Welsh.", "user: call me maybe", "greet", "X-Token"):
        assert shown in done.stdout
    assert "hush" not in done.stdout


def test_it_calls_the_tool_in_the_prompt_and_reports_the_result(tau):
    injected = ['{"role": "assistant", "content": "a"}', '{"role": "user", "content": "b"}']
    tau.fixture("alpha", on={"context": {"reply": {"inject_messages": injected}}})
    done = tau.ctl("run", 'call shell {"command": "echo $((6 * 7)) | tee -a runs"}')
    assert "shell returned" in done.stdout
    assert "42" in done.stdout
    assert (tau.project / "runs").read_text() == "42\n"
    assert "shell failed" in tau.ctl("run", "call shell {oops").stdout


def test_its_reports_do_not_grow_with_the_conversation(tau):
    session = tau.attach()
    for _ in range(24):
        session.prompt("hello")
    sizes = [len(message.content) for message in session.history()]
    assert sizes[-1] == sizes[-3]
