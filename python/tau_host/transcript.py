"""Makes either generation's messages of those that taud sends."""

import json
from datetime import datetime
from typing import Any, TypeAlias

from tau_agent import messages
from tau_agent.generation import Generation
from tau_host.builtin_names import python_arguments, python_name

# A message as agent.proto's SessionContext.transcript describes it.
Record: TypeAlias = dict[str, Any]

_STOP_REASONS = {"length": "length", "cancelled": "aborted", "error": "error"}


def parse_details(details_json: str) -> Any:
    return json.loads(details_json) if details_json else None


def to_message(record: Record, generation: Generation) -> messages.AgentMessage:
    fields: dict[str, Any] = {"content": record.get("content") or ""}
    if created := record.get("created_at"):
        fields["timestamp"] = round(datetime.fromisoformat(created).timestamp() * 1000)
    first = generation is Generation.FIRST
    if record["role"] == "assistant":
        return _assistant(record, fields, first)
    if record["role"] == "tool":
        return _tool_result(record, fields, first)
    custom: Record = {key: record.get(key) for key in ("custom_type", "details")}
    if first:
        return messages.FirstUserMessage(**fields, **custom)
    if record.get("summary"):
        summary = fields.pop("content")
        return messages.CompactionSummaryMessage(summary=summary, tokens_before=0, **fields)
    if custom["custom_type"]:
        return messages.CustomMessage(**fields, **custom)
    return messages.UserMessage(**fields)


def _assistant(record: Record, fields: dict[str, Any], first: bool) -> messages.AssistantMessage:
    calls = [_tool_call(call) for call in record.get("tool_calls") or ()]
    usage = _usage(record.get("usage") or {})
    fields |= {
        key: record[key] for key in ("model", "provider", "error_message") if record.get(key)
    }
    usual_reason = "toolUse" if calls else "stop"
    fields["stop_reason"] = _STOP_REASONS.get(record.get("finish_reason", ""), usual_reason)
    if first:
        usage.cost = None
        reported = usage if usage.total_tokens else None
        return messages.FirstAssistantMessage(**fields, tool_calls=calls, usage=reported)
    blocks = messages.assistant_content(fields.pop("content"), calls)
    if thinking := record.get("reasoning_content"):
        blocks.insert(0, messages.ThinkingContent(thinking=thinking))
    return messages.AssistantMessage(**fields, content=blocks, usage=usage)


def _tool_call(call: Record) -> messages.ToolCall:
    name, arguments = call["function"]["name"], call["function"].get("arguments", "")
    return messages.ToolCall(
        id=call["id"], name=python_name(name), arguments=python_arguments(name, arguments)
    )


def _usage(counts: dict[str, int]) -> messages.Usage:
    prompt, output = counts.get("prompt_tokens", 0), counts.get("completion_tokens", 0)
    read, written = counts.get("cached_tokens", 0), counts.get("cache_creation_tokens", 0)
    return messages.Usage(
        input=max(prompt - read - written, 0),
        output=output,
        cache_read=read,
        cache_write=written,
        total_tokens=counts.get("total_tokens") or prompt + output,
    )


def _tool_result(record: Record, fields: dict[str, Any], first: bool) -> messages.ToolResultMessage:
    name, failed = python_name(record.get("tool_name", "")), bool(record.get("is_error"))
    details = record.get("details")
    fields |= {"tool_call_id": record.get("tool_call_id", ""), "tool_name": name}
    fields |= {"is_error": failed, "details": details}
    if not first:
        return messages.ToolResultMessage(**fields)
    error = fields["content"] if failed else None
    return messages.FirstToolResultMessage(
        **fields, name=name, ok=not failed, data=details, error=error
    )
