"""Where the user's and a project's files are."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class TauPaths:
    home: Path = field(default_factory=lambda: Path.home() / ".tau")
    agents_home: Path = field(default_factory=lambda: Path.home() / ".agents")

    @property
    def user_extensions_dir(self) -> Path:
        return self.home / "extensions"

    @property
    def extension_state_dir(self) -> Path:
        return self.home / "state" / "extensions"

    @property
    def logs_dir(self) -> Path:
        return self.home / "logs"

    def project_tau_dir(self, cwd: Path) -> Path:
        return cwd / ".tau"

    def project_agents_dir(self, cwd: Path) -> Path:
        return cwd / ".agents"
