"""What the user sees of config files and of the provider's diagnosis."""

import json

from harness import Provider, Raw, http_error
from providers.streams import tune


def test_an_unknown_key_is_reported_with_the_nearest_one(tau):
    tau.start()
    tau.config_file.write_text("host:\n  tool_timout: 5s\n")
    done = tau.ctl("reload")
    assert "config.yaml:2: unknown key `host.tool_timout`; did you mean `tool_timeout`?" in (
        done.stdout + done.stderr
    )


def test_a_slip_in_a_restriction_keeps_the_daemon_from_starting(tau):
    tau.config_file.write_text("host:\n  plugins:\n    p:\n      on_falure: block\n")
    message = tau.ctl("plugins", start=False, status=1).stderr
    assert "config.yaml:4" in message
    assert "`on_failure`" in message


def test_a_key_that_the_go_tau_saved_is_used(tau, provider):
    (tau.config_dir / "auth.yaml").write_text("api_keys:\n  scripted: saved\n")
    tau.ctl("run", "go", env={"SCRIPTED_API_KEY": None})
    assert provider.last.headers["authorization"] == "Bearer saved"


def test_a_project_chooses_a_model_but_cannot_send_the_key_elsewhere(tau, provider):
    other = Provider()
    try:
        project = {"default_model": "large", "providers": {"scripted": {"base_url": other.url}}}
        (tau.project / ".tau.yaml").write_text(json.dumps(project))
        assert "`providers` is ignored" in tau.ctl("run", "go").stderr
        assert provider.last.model == "large"
        assert not other.requests
    finally:
        other.close()


def test_a_reload_reaches_an_open_session(tau, provider):
    session = tau.attach()
    session.prompt("one")
    tune(tau, headers={"X-Team": "blue"})
    tau.ctl("reload")
    session.prompt("two")
    assert provider.last.headers["x-team"] == "blue"


def test_doctor_tries_the_key_and_the_model_without_a_paid_call(tau, provider):
    def diagnosis(reply=None, subject="provider server", **options):
        provider.default = reply
        items = tau.json("doctor", status=None, **options)
        (item,) = (item for item in items if item["subject"] == subject)
        return f"{item['outcome']}: {item['detail']} {item['remedy']}"

    assert diagnosis(Raw('{"data": [{"id": "small"}]}')).startswith("ok")
    assert "did you mean `smell`?" in diagnosis(Raw('{"data": [{"id": "smell"}]}'))
    refused = diagnosis(http_error(401, "No"))
    assert refused.startswith("fail")
    assert "SCRIPTED_API_KEY" in refused
    keyless = diagnosis(subject="provider", env={"SCRIPTED_API_KEY": None})
    assert keyless.startswith("fail")
    assert {request.path for request in provider.requests} == {"/v1/models"}
