"""Tells extensions' code from any other."""

from types import FrameType

MODULE_PREFIX = "tau_extension_"


def package_of(frame: FrameType) -> str:
    """The top-level package of the code that runs in the frame."""
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def is_extension_code(frame: FrameType) -> bool:
    return package_of(frame).startswith(MODULE_PREFIX)
