"""The extension API, under the names that the Python Tau gives it."""

from tau_coding.paths import TauPaths
from tau_coding.resources import ResourceDiagnostic, TauResourcePaths

__all__ = ["ResourceDiagnostic", "TauPaths", "TauResourcePaths"]
