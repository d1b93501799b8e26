"""Imports extensions under synthetic names, leaving sys.path alone."""

import importlib.util
import inspect
import itertools
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from tau_coding.extensions.discovery import DiscoveredExtension, discover_extensions
from tau_coding.extensions.failures import FAULTS, describe
from tau_coding.extensions.modules import MODULE_PREFIX
from tau_coding.resources import ResourceDiagnostic, TauResourcePaths

_numbers = itertools.count(1)


@dataclass(frozen=True)
class LoadedExtension:
    name: str
    path: Path
    setup: Callable[..., object]
    module: ModuleType


@dataclass(frozen=True)
class ExtensionLoadResult:
    extensions: tuple[LoadedExtension, ...]
    diagnostics: tuple[ResourceDiagnostic, ...]


class _UncachedLoader(SourceFileLoader):
    """Bytecode files go by size and whole seconds, and so can hide an edit from a reload."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _SiblingFinder:
    """Gives the modules inside an extension's package the uncached loader."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(MODULE_PREFIX) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _UncachedLoader(name, spec.loader.path)
        return spec


def load_extensions(paths: TauResourcePaths, **where: Any) -> ExtensionLoadResult:
    """Imports what `discover_extensions(paths, **where)` finds. It calls no `setup`."""
    if _SiblingFinder not in sys.meta_path:
        sys.meta_path.insert(0, _SiblingFinder)
    importlib.invalidate_caches()
    found, problems = discover_extensions(paths, **where)
    loaded, diagnostics = [], list(problems)
    for extension in found:
        try:
            loaded.append(_import(extension))
        except FAULTS as error:
            message = f"could not be loaded: {describe(error)}"
            diagnostics.append(
                ResourceDiagnostic("extension", message, extension.path, extension.name, "error")
            )
    return ExtensionLoadResult(tuple(loaded), tuple(diagnostics))


def unload_module(name: str) -> None:
    """Forgets an extension's module and its siblings."""
    for known in [known for known in sys.modules if known.partition(".")[0] == name]:
        del sys.modules[known]


def _import(extension: DiscoveredExtension) -> LoadedExtension:
    slug = re.sub(r"\W+", "_", extension.name).lower()
    name = f"{MODULE_PREFIX}{slug}_{next(_numbers)}"
    spec = importlib.util.spec_from_file_location(
        name, extension.path, loader=(loader := _UncachedLoader(name, str(extension.path)))
    )
    assert spec is not None
    if extension.package_dir:
        spec.submodule_search_locations = [str(extension.package_dir)]
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        loader.exec_module(module)
        setup = getattr(module, "setup", None)
        if not callable(setup):
            raise TypeError("it defines no setup(tau). If it is a helper, start its name with _")
        if inspect.iscoroutinefunction(setup):
            raise TypeError("setup must be a plain def. Do async work in a session_start handler")
    except FAULTS:
        unload_module(name)
        raise
    return LoadedExtension(extension.name, extension.path, setup, module)
