"""Errors, retries and cancellation."""

import email.utils
import time

import pytest

from harness import Call, Gate, Raw, Reply, http_error, sse
from providers.streams import DONE, chunk, piece, tune, turn


def failure_of(tau):
    done = tau.ctl("run", "go", status=1)
    assert "scripted: " in done.stderr
    return done.stderr


def test_an_error_inside_a_stream_fails_with_the_providers_words(tau, provider):
    provider.script(Raw(chunk(content="So"), sse({"error": {"message": "Flagged", "code": 400}})))
    assert "Flagged" in failure_of(tau)
    assert len(provider.requests) == 1


def test_a_passing_error_inside_a_stream_is_retried_with_nothing_done_twice(tau, provider):
    arguments = '{"command": "echo ran >> runs"}'
    provider.script(
        Raw(
            chunk(content="Half", tool_calls=[piece(arguments, "shell", id="one")]),
            sse({"error": {"message": "Upstream died", "code": 502}}),
        ),
        Reply("Whole", Call("shell", arguments)),
    )
    done = tau.ctl("run", "go")
    assert "Upstream died" in done.stderr
    assert "Half" not in done.stdout
    assert provider.last.texts[1] == "Whole"
    assert (tau.project / "runs").read_text() == "ran\n"


@pytest.mark.parametrize("hang_up", [False, True])
def test_a_stream_that_ends_before_its_finish_marker_fails_the_attempt(tau, provider, hang_up):
    provider.script(Raw(chunk(content="Half"), hang_up=hang_up), "Whole")
    session = turn(tau)
    assert [(retry.attempt, retry.max_attempts) for retry in session.all("retry")] == [(2, 4)]
    assert [message.content for message in session.history()] == ["go", "Whole"]


def test_silence_past_the_idle_limit_fails_the_attempt(tau, provider):
    tune(tau, idle_timeout="300ms", max_attempts=1)
    provider.script(Reply("Half", Gate()))
    assert "idle_timeout" in failure_of(tau)


def test_done_ends_the_reply_on_a_connection_that_stays_open(tau, provider):
    provider.script(Raw(chunk(content="Whole"), DONE, Gate()))
    assert tau.ctl("run", "go").stdout == "Whole\n"


def test_retries_are_shown_and_come_to_an_end(tau, provider):
    provider.default = http_error(503, "Busy")
    message = failure_of(tau)
    assert message.count("HTTP 503: Busy") == len(provider.requests) == 4
    assert "after 4 attempts" in message


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_a_hint_to_wait_is_honoured(tau, provider, form):
    times = []

    def limited(_request):
        times.append(time.time())
        date = email.utils.formatdate(times[0] + 4, usegmt=True)
        return http_error(429, "Slow down", {"Retry-After": "3" if form == "seconds" else date})

    provider.script(limited, lambda _request: times.append(time.time()) or "done")
    turn(tau)
    assert times[1] - times[0] >= 2.99


def test_a_wait_can_be_cancelled(tau, provider):
    provider.script(http_error(429, "Slow down", {"Retry-After": "60"}))
    session = tau.attach()
    session.submit("go")
    assert session.wait("retry").delay_seconds == 60
    session.cancel()
    assert session.finish().cancelled
    assert len(provider.requests) == 1


@pytest.mark.parametrize("parts", [[], ["Half"]], ids=["before any text", "in the reply"])
def test_a_stalled_reply_can_be_cancelled(tau, provider, parts):
    gate = Gate()
    provider.script(Reply(*parts, gate))
    session = tau.attach()
    session.submit("go")
    gate.wait_until_reached()
    session.cancel()
    assert session.finish().cancelled
    assert session.prompt("again").error == ""


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (http_error(429, "Slow down", {"Retry-After": "172800"}), "wait 48h"),
        (http_error(429, "None left", type="insufficient_quota"), "billing"),
        (http_error(404, "No such model"), "base_url"),
        (Raw("<html>Sign in</html>", headers={"Content-Type": "text/html"}), "base_url"),
        (Raw(), "the reply is empty"),
        (Reply(), "the reply is empty"),
        (Reply(finish="length"), "max_tokens"),
    ],
    ids=["long hint", "spent quota", "not found", "page", "no body", "no text", "no room"],
)
def test_what_a_retry_would_not_mend_fails_at_once(tau, provider, reply, words):
    provider.script(reply)
    assert words in failure_of(tau)
    assert len(provider.requests) == 1


@pytest.mark.parametrize("status", [400, 500])
def test_an_overflow_is_recognised_and_not_sent_again(tau, provider, status):
    provider.default = http_error(status, "the request exceeds the available context size")
    session = tau.attach()
    assert "context" in session.prompt("go").error
    assert not session.all("retry")
    assert len({request.body for request in provider.requests}) == len(provider.requests)


def test_a_refused_key_names_its_variable_and_is_not_shown(tau, provider):
    provider.script(http_error(401, "Incorrect key: sk-scripted-key"))
    message = failure_of(tau)
    assert "SCRIPTED_API_KEY" in message
    assert "sk-scripted-key" not in message + tau.log()
