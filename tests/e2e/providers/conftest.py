import pytest

from providers.streams import tune


@pytest.fixture
def provider(provider, tau):
    """Retries are quick, and the project has the files `a` and `b` to read."""
    tune(tau, retry_delay="1ms")
    (tau.project / "a").write_text("apple")
    (tau.project / "b").write_text("berry")
    return provider


@pytest.fixture
def anthropic(provider, tau):
    tau.configure(provider.config(anthropic=True))
    return provider
