"""Where extensions are looked for, and how a problem with one is described."""

from dataclasses import dataclass, field
from pathlib import Path

from tau_coding.paths import TauPaths


@dataclass(frozen=True)
class TauResourcePaths:
    root: Path = field(default_factory=lambda: TauPaths().home)
    cwd: Path | None = None
    agents_root: Path | None = field(default_factory=lambda: TauPaths().agents_home)
    paths: TauPaths | None = None
    project_resources_enabled: bool = True


@dataclass(frozen=True)
class ResourceDiagnostic:
    kind: str
    message: str
    path: Path | None = None
    name: str | None = None
    severity: str = "warning"

    def format(self) -> str:
        subject = " ".join(filter(None, [self.severity, self.kind, self.name]))
        return f"{subject}: {self.message}" + (f" ({self.path})" if self.path else "")
