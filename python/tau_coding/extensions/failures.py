"""Turns what an extension raised into text that its author can act on."""

import sys
import traceback
from itertools import dropwhile
from pathlib import Path

from tau_coding.extensions.modules import MODULE_PREFIX, is_extension_code, package_of
from tau_coding.paths import TauPaths

# What is caught around extension code. It leaves out only the cancellation of a task.
FAULTS = (Exception, SystemExit, KeyboardInterrupt)

_OUR_PACKAGES = ("tau_agent", "tau_ai", "tau_coding", "tau_host")
# A long traceback loses its middle.
_FRAMES_AT_EACH_END = 4
_SEE_DOCS = "`tauctl docs python.md` lists what it provides."


def library_folder() -> Path:
    """Where the user installs packages that extensions need."""
    return TauPaths().home / "site-packages"


def summarize(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"sys.exit({error.code!r}) was called"
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def describe(error: BaseException) -> str:
    """The summary, a remedy if one is known, and the traceback from the extension's code on."""
    steps = dropwhile(
        lambda step: not is_extension_code(step[0]), traceback.walk_tb(error.__traceback__)
    )
    frames = traceback.StackSummary.extract(
        step for step in steps if package_of(step[0]) not in (*_OUR_PACKAGES, "importlib")
    )
    lines = [summarize(error), _remedy(error)]
    del frames[_FRAMES_AT_EACH_END:-_FRAMES_AT_EACH_END]
    if frames:
        lines += [
            "Traceback (most recent call last):",
            *traceback.format_list(frames),
        ]
    if isinstance(error, SyntaxError):
        lines += traceback.format_exception_only(error)[:-1]
    return "\n".join(line.rstrip() for line in lines if line)


def _remedy(error: BaseException) -> str:
    if isinstance(error, AttributeError) and _is_our_api(error.obj):
        return f"taud does not provide {error.name} here. {_SEE_DOCS}"
    if not isinstance(error, ImportError):
        return ""
    package = (error.name or "").partition(".")[0]
    if package in _OUR_PACKAGES:
        return f"taud does not provide that part of the Python Tau. {_SEE_DOCS}"
    if "no known parent package" in str(error):
        return "A file given by itself has no sibling modules: give its folder."
    if isinstance(error, ModuleNotFoundError) and not package.startswith(MODULE_PREFIX):
        return (
            f"If it is a module beside the extension, write `from . import {package}`. Otherwise "
            f"run: {sys.executable} -m pip install --target {library_folder()} PACKAGE"
        )
    return ""


def _is_our_api(value: object) -> bool:
    return type(value).__module__.startswith("tau_coding.")
