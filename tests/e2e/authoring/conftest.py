import shutil
import subprocess

import pytest

from harness import BUILD, SANITIZERS


@pytest.fixture(scope="session")
def plain_build():
    """The build folder, unless it has a sanitizer, whose runtime users' projects would not link."""
    if SANITIZERS:
        pytest.skip("a sanitized build is not for installing")
    return BUILD


@pytest.fixture(scope="session")
def installed(plain_build, tmp_path_factory):
    """A prefix that `cmake --install` has filled."""
    prefix = tmp_path_factory.mktemp("install") / "a prefix"
    subprocess.run(["cmake", "--install", plain_build, "--prefix", prefix], check=True)
    yield prefix
    shutil.rmtree(prefix)
