import os
import shutil
import socket

import pytest

# gRPC would otherwise pause its threads around each fork, and log about it.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
pytest.register_assert_rewrite("harness")

from harness import Provider, Tau, Terminal  # noqa: E402


@pytest.fixture
def tau():
    tau = Tau()
    yield tau
    try:
        tau.close()
    except Exception as error:
        error.add_note(tau.evidence())
        raise
    finally:
        shutil.rmtree(tau.root, ignore_errors=True)


@pytest.fixture
def provider(tau):
    """A scripted OpenAI-compatible provider, configured as the default."""
    provider = Provider()
    tau.env["SCRIPTED_API_KEY"] = "sk-scripted-key"
    tau.configure(provider.config())
    yield provider
    provider.close()


@pytest.fixture
def terminal(tau):
    """A shell in a terminal of 80 by 24, with the environment that `tau` has at this point."""
    terminal = Terminal(tau)
    yield terminal
    terminal.close()


@pytest.fixture
def port():
    """It refuses connections until a server with SO_REUSEADDR listens on it."""
    with socket.socket() as placeholder:
        placeholder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        placeholder.bind(("127.0.0.1", 0))
        yield placeholder.getsockname()[1]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    tau = (getattr(item, "funcargs", None) or {}).get("tau")
    if report.failed and call.when != "teardown" and tau:
        report.sections.append(("tau.log", tau.evidence()))
    return report
