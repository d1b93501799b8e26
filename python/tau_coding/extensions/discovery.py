"""Finds extensions on disk, without running any."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tau_coding.resources import ResourceDiagnostic, TauResourcePaths

MANIFEST = "pyproject.toml"


@dataclass(frozen=True)
class DiscoveredExtension:
    name: str
    path: Path
    # The folder that relative imports start from. None for a file that stands alone.
    package_dir: Path | None = None


def extension_dirs(
    paths: TauResourcePaths, *, include_project_dir: bool = False, include_user_dir: bool = True
) -> tuple[Path, ...]:
    folders = []
    if include_project_dir and paths.project_resources_enabled and paths.cwd is not None:
        folders.append(paths.cwd / ".tau" / "extensions")
    if include_user_dir:
        folders.append(paths.root / "extensions")
    return tuple(folders)


def discover_extensions(
    paths: TauResourcePaths,
    *,
    extra_paths: Sequence[Path] = (),
    include_resource_dirs: bool = True,
    include_project_dir: bool = False,
    include_user_dir: bool = True,
) -> tuple[tuple[DiscoveredExtension, ...], tuple[ResourceDiagnostic, ...]]:
    """In load order: the project's, the user's, then `extra_paths`."""
    search = _Search()
    if include_resource_dirs:
        for folder in extension_dirs(
            paths, include_project_dir=include_project_dir, include_user_dir=include_user_dir
        ):
            search.scan(folder)
    for path in extra_paths:
        search.add_named(Path(path).expanduser().absolute())
    return tuple(search.found.values()), tuple(search.problems)


class _Search:
    """Collects extensions. The first with a name keeps it, and a file counts once."""

    def __init__(self) -> None:
        self.found: dict[str, DiscoveredExtension] = {}
        self.problems: list[ResourceDiagnostic] = []

    def add_named(self, path: Path) -> None:
        if path.is_file():
            self._add(DiscoveredExtension(path.stem, path))
        elif not path.is_dir():
            self._complain(path, "there is no such file or folder")
        elif not self._add_package(path) and not self.scan(path):
            self._complain(path, "the folder holds no extension", "warning")

    def scan(self, folder: Path) -> bool:
        """Returns whether the folder holds any extension."""
        holds_any = False
        try:
            entries = sorted(folder.iterdir()) if folder.is_dir() else []
        except OSError as error:
            self._complain(folder, f"the folder cannot be read: {error.strerror}")
            return False
        for path in entries:
            if path.name.startswith(("_", ".")):
                continue
            if path.is_dir():
                holds_any |= self._add_package(path)
            elif path.suffix == ".py":
                self._add(DiscoveredExtension(path.stem, path))
                holds_any = True
        return holds_any

    def _add_package(self, folder: Path) -> bool:
        """Returns whether the folder is, or is meant to be, an extension."""
        try:
            entries = _declared_entries(folder)
            if not entries and (folder / "extension.py").is_file():
                entries = [folder / "extension.py"]
        except (OSError, ValueError) as error:
            self._complain(folder / MANIFEST, f"the manifest cannot be used: {error}")
            return True
        for entry in entries:
            name = entry.parent.name if entry.stem == "extension" else entry.stem
            self._add(DiscoveredExtension(name, entry, entry.parent))
        return bool(entries)

    def _add(self, extension: DiscoveredExtension) -> None:
        if extension.path.resolve() in (known.path.resolve() for known in self.found.values()):
            return
        first = self.found.setdefault(extension.name, extension)
        if first is not extension:
            message = f"skipped, since {first.path} is also named {first.name}"
            self._complain(extension.path, message, "warning")

    def _complain(self, path: Path, message: str, severity: str = "error") -> None:
        self.problems.append(ResourceDiagnostic("extension", message, path, severity=severity))


def _declared_entries(folder: Path) -> list[Path]:
    if not (folder / MANIFEST).is_file():
        return []
    import tomllib  # Only now, since most sessions have no manifest to read.

    match tomllib.loads((folder / MANIFEST).read_text("utf-8-sig")):
        case {"tool": {"tau": {"extensions": entries}}}:
            if not isinstance(entries, list) or not all(isinstance(e, str) for e in entries):
                raise ValueError("extensions in [tool.tau] must be a list of paths")
            return [folder / entry for entry in entries]
    return []
