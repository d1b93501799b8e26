"""The types of the `project_trust` hook. taud never asks it: only a flag trusts a project."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class ProjectTrustEvent:
    cwd: Path
    mode: Literal["interactive", "headless"]
    has_ui: bool
    categories: tuple[str, ...]
    counts: Mapping[str, int]
    type: Literal["project_trust"] = "project_trust"


@dataclass(frozen=True)
class ExtensionTrustResult:
    decision: Literal["approve", "decline", "defer"] = "defer"
    remember: bool = False


@dataclass(frozen=True)
class ProjectTrustResolution:
    trusted: bool
    source: str
