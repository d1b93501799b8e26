import pytest


@pytest.fixture
def chat(tau, terminal):
    """Call it once the config and the plugins are in place: it opens the chat in the terminal."""

    def open_chat(*args, before="", shows="❯"):
        tau.start()
        terminal.run("tauctl", *args, before=f"clear; {before}")
        terminal.wait(shows, gone=["[exit "])
        return terminal

    return open_chat
