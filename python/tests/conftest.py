import sys
from textwrap import dedent

import pytest

from tau_coding import TauResourcePaths
from tau_coding.extensions import ExtensionRuntime

IMPORTS = """
from tau_agent import AgentTool, AgentToolResult
from tau_coding.extensions import *
seen = []
"""


class Workshop:
    """Writes extensions below a temporary folder, and loads them."""

    def __init__(self, root):
        self.root = root
        self.paths = TauResourcePaths(root=root / "user", cwd=root / "project")
        self.runtime = ExtensionRuntime()

    def write(self, path, source="def setup(tau): pass"):
        path = self.root / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(source))
        return path

    def load(self, **where):
        self.runtime.load(self.paths, **where)
        return self.runtime

    def load_sources(self, **sources):
        """Each has `seen`, a list, and the usual imports."""
        for name, source in sources.items():
            self.write(f"user/extensions/{name}.py", IMPORTS + dedent(source))
        return self.load()

    def seen(self, name):
        (extension,) = (e for e in self.runtime.registry.extensions if e.name == name)
        return sys.modules[extension.module_name].seen

    def problems(self):
        return "\n".join(diagnostic.format() for diagnostic in self.runtime.diagnostics)


@pytest.fixture
def shop(tmp_path):
    shop = Workshop(tmp_path)
    yield shop
    shop.runtime.reset_for_reload()
