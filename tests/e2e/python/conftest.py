import pytest

from python.extensions import Extensions


@pytest.fixture
def extensions(tau):
    return Extensions(tau)
