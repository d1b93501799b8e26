"""Messages, tools and events, under the names that the Python Tau gives them."""

from importlib import import_module
from typing import TYPE_CHECKING

from tau_agent.messages import *
from tau_agent.session import *
from tau_agent.tools import *
from tau_agent.types import *

if TYPE_CHECKING:
    from tau_agent.events import *
else:

    def __getattr__(name: str) -> object:
        """Adds the events, which are slow to define, when a name is missing.

        `from tau_agent import *` gets them too, since it first looks for `__all__`.
        """
        events = vars(import_module("tau_agent.events"))
        globals().update({key: value for key, value in events.items() if not key.startswith("_")})
        if name not in globals():
            raise AttributeError(f"module 'tau_agent' has no attribute {name!r}")
        return globals()[name]
