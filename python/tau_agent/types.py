"""JSON types."""

from typing import TypeAlias

from pydantic import JsonValue

JSONPrimitive: TypeAlias = str | int | float | bool | None
JSONValue: TypeAlias = JsonValue
JSONObject: TypeAlias = dict[str, JSONValue]
