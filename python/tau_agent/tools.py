"""Tools that a model can call, and their results."""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeAlias

from tau_agent.generation import DualModel, FirstShape, Generation
from tau_agent.messages import ResultBlocks, content_text, text_blocks
from tau_agent.messages import ToolCall as ToolCall
from tau_agent.types import JSONValue


class AgentToolResult(DualModel):
    content: ResultBlocks = []
    details: JSONValue = None
    added_tool_names: list[str] | None = None
    terminate: bool | None = None

    @property
    def text(self) -> str:
        return content_text(self.content)


class FirstAgentToolResult(FirstShape, AgentToolResult):
    telltales = frozenset({"tool_call_id", "name", "ok", "data", "error"})

    tool_call_id: str = ""
    name: str = ""
    ok: bool = True
    content: str = ""  # type: ignore[assignment]
    data: JSONValue = None
    error: str | None = None


class ToolCancellationToken(Protocol):
    def is_cancelled(self) -> bool: ...


class ToolResultRenderer(Protocol):
    def __call__(self, result: AgentToolResult, *, expanded: bool) -> str | None: ...


ToolCallRenderer: TypeAlias = Callable[[Mapping[str, JSONValue]], str | None]
ToolExecutor: TypeAlias = Callable[..., Awaitable[AgentToolResult]]
ToolExecutorWithUpdate: TypeAlias = ToolExecutor
# Takes `(message, data=None)` or an AgentToolResult.
ToolUpdateCallback: TypeAlias = Callable[..., None]
ToolExecutionMode: TypeAlias = Literal["sequential", "parallel"]
ToolArgumentPreparer: TypeAlias = Callable[[object], Mapping[str, JSONValue]]

_RENDERERS = ("render_call", "render_result")
_PROMPT = ("prompt_snippet", "prompt_guidelines")
_FIRST_ORDER = ("name", "description", "input_schema", "executor", *_PROMPT, *_RENDERERS)
_SECOND_ORDER = (
    *("name", "label", "description", "parameters", "execute_fn"),
    *(*_PROMPT, "prepare_arguments", "execution_mode", *_RENDERERS),
)


@dataclass(frozen=True, init=False)
class AgentTool:
    """A tool, made from either generation's arguments.

    With `executor`, it calls `executor(arguments, signal=...)`, adding `on_update` if that is
    declared. With `execute_fn`, it calls `execute_fn(tool_call_id, arguments, signal, on_update)`.
    """

    name: str
    label: str
    description: str
    parameters: Mapping[str, JSONValue]
    execute_fn: ToolExecutor
    executor: ToolExecutor | None = None
    prompt_snippet: str | None = None
    prompt_guidelines: Sequence[str] = ()
    prepare_arguments: ToolArgumentPreparer | None = None
    execution_mode: ToolExecutionMode = "parallel"
    render_call: ToolCallRenderer | None = None
    render_result: ToolResultRenderer | None = None

    def __init__(self, *ordered: Any, **fields: Any) -> None:
        first = isinstance(ordered[2], Mapping) if len(ordered) > 2 else "description" not in fields
        order = _FIRST_ORDER if first else _SECOND_ORDER
        fields = dict(zip(order[: len(ordered)], ordered, strict=True), **fields)
        if "input_schema" in fields:
            fields["parameters"] = fields.pop("input_schema")
        if fields.get("executor") is not None:
            fields["execute_fn"] = _with_call_id(fields["executor"])
        fields.setdefault("label", fields.get("name"))

        if unknown := fields.keys() - self.__dataclass_fields__.keys():
            raise TypeError(f"AgentTool has no field {', '.join(sorted(unknown))}")
        if not fields.keys() >= {"name", "description", "parameters", "execute_fn"}:
            raise TypeError(
                "AgentTool needs name, description, and either input_schema and executor "
                "or parameters and execute_fn"
            )
        vars(self).update(fields)

    @property
    def input_schema(self) -> Mapping[str, JSONValue]:
        return self.parameters

    @property
    def generation(self) -> Generation:
        return Generation.SECOND if self.executor is None else Generation.FIRST

    async def execute(self, *ordered: Any, **named: Any) -> AgentToolResult:
        """Takes `(tool_call_id, arguments, signal, on_update)`, or the same without the id.

        `on_update` is called with a result in the first form, and `(message, data)` in the second.
        """
        if "tool_call_id" in named or (ordered and isinstance(ordered[0], str)):
            return await self._execute(*ordered, **named)
        if report := named.get("on_update"):
            named["on_update"] = lambda partial: report(partial.text, partial.details)
        return await self._execute("", *ordered, **named)

    async def _execute(
        self,
        tool_call_id: str,
        arguments: Mapping[str, JSONValue],
        signal: ToolCancellationToken | None = None,
        on_update: Callable[[AgentToolResult], None] | None = None,
    ) -> AgentToolResult:
        def update(message: str | AgentToolResult, data: JSONValue = None) -> None:
            if not isinstance(message, AgentToolResult):
                message = AgentToolResult(content=text_blocks(message), details=data)
            if on_update:
                on_update(message)

        result: object = self.execute_fn(tool_call_id, arguments, signal, update)
        if inspect.isawaitable(result):
            result = await result
        if not isinstance(result, AgentToolResult):
            raise TypeError(f"{self.name} returned {type(result).__name__}, not AgentToolResult")
        return result


def _with_call_id(executor: ToolExecutor) -> ToolExecutor:
    declared = inspect.signature(executor).parameters
    takes_any = any(p.kind is p.VAR_KEYWORD for p in declared.values())

    def execute(
        tool_call_id: str, arguments: object, signal: object = None, on_update: object = None
    ) -> Awaitable[AgentToolResult]:
        options = {"signal": signal} if takes_any or "signal" in declared else {}
        if "on_update" in declared:
            options["on_update"] = on_update
        return executor(arguments, **options)

    return execute
