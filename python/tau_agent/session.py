"""What a session stores for extensions."""

from typing import Literal

from tau_agent.generation import WireModel
from tau_agent.types import JSONValue


class CustomEntry(WireModel):
    """A record made by `append_entry`."""

    type: Literal["custom"] = "custom"
    namespace: str
    data: JSONValue
