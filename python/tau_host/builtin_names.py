"""Translates between taud's spelling of the built-in tools and the Python Tau's."""

import json
from typing import Any

from tau_agent.types import JSONObject

# Swapping, not renaming, loses nothing: the same function leads there and back.
_EDIT_KEYS = {"old_text": "oldText", "new_text": "newText"}
_EDIT_KEYS |= {theirs: ours for ours, theirs in _EDIT_KEYS.items()}


def python_name(name: str) -> str:
    return "bash" if name == "shell" else name


def wire_name(name: str) -> str:
    return "shell" if name == "bash" else name


def python_arguments(name: str, arguments_json: str) -> JSONObject:
    """Empty for what is no JSON object. taud runs no such call, but reports it."""
    try:
        arguments = json.loads(arguments_json)
    except ValueError:
        return {}
    return translate(name, arguments) if isinstance(arguments, dict) else {}


def translate(name: str, value: Any, *, is_schema: bool = False) -> Any:
    """Translates a tool's arguments, or its schema, in either direction."""
    if name != "edit":
        return value
    if isinstance(value, list):
        return [translate(name, item, is_schema=is_schema) for item in value]
    if isinstance(value, dict):
        return {
            _EDIT_KEYS.get(key, key): translate(name, item, is_schema=is_schema)
            for key, item in value.items()
        }
    # A schema also names keys in `required`.
    return _EDIT_KEYS.get(value, value) if is_schema else value
