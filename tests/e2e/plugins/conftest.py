import json

import pytest

from harness.steps import host


@pytest.fixture
def caller(tau):
    """Installs a plugin whose `ask(session, method, **request)` calls the host from a command."""

    def install(name, settings=None, **script):
        plugin = tau.fixture(name, settings, commands=[{"name": name}], **script)

        def ask(session, method, **request):
            plugin.on(f"command:{name}", host(method, **request))
            return json.loads(session.submit(f"/{name}").output)

        plugin.ask = ask
        return plugin

    return install
