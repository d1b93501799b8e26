"""One loaded extension, and which generation of the API it was written for."""

import inspect
from dataclasses import dataclass

from tau_agent import messages
from tau_agent.generation import Generation
from tau_coding.extensions.loader import LoadedExtension
from tau_coding.extensions.payloads import FIRST_ONLY_EVENTS, SECOND_ONLY_EVENTS, ExtensionHandler

_SECOND_ONLY_IMPORTS = (
    messages.TextContent,
    messages.ImageContent,
    messages.ThinkingContent,
    messages.CustomMessage,
    messages.CompactionSummaryMessage,
    messages.content_text,
    messages.message_text,
)


class Extension:
    """Its generation is the configured one, else that of the first clue it gave, else FIRST.

    FIRST is the safer guess, since its shapes also carry the second generation's `text`,
    `tool_name` and `is_error`.
    """

    def __init__(self, loaded: LoadedExtension, configured: Generation | None) -> None:
        self.name = loaded.name
        self.path = loaded.path
        self.module_name = loaded.module.__name__
        self.configured = configured
        # False once its setup has failed or a reload has replaced it.
        self.active = True
        self._clue: Generation | None = None
        imported = {id(value) for value in vars(loaded.module).values()}
        self._imports_second = any(id(value) in imported for value in _SECOND_ONLY_IMPORTS)

    @property
    def generation(self) -> Generation:
        guess = Generation.SECOND if self._imports_second else Generation.FIRST
        return self.configured or self._clue or guess

    def note_clue(self, generation: Generation | None) -> None:
        self._clue = self._clue or generation


@dataclass(frozen=True, eq=False)
class Subscription:
    extension: Extension
    event: str
    handler: ExtensionHandler
    # What the handler's parameters show. None when it could take one argument or two.
    signature: Generation | None
    context: object

    @property
    def generation(self) -> Generation:
        return self.extension.configured or self.signature or self.extension.generation

    async def call(self, event: object) -> object:
        takes_context = (self.signature or self.extension.generation) is Generation.SECOND
        result = self.handler(event, self.context) if takes_context else self.handler(event)
        return await result if inspect.isawaitable(result) else result


def generation_of_event(name: str) -> Generation | None:
    if name in FIRST_ONLY_EVENTS:
        return Generation.FIRST
    return Generation.SECOND if name in SECOND_ONLY_EVENTS else None


def generation_of_handler(handler: ExtensionHandler) -> Generation | None:
    try:
        parameters = inspect.signature(handler).parameters.values()
    except ValueError:  # Some functions written in C have no signature.
        return Generation.FIRST
    positional = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    if len(positional) < 2:
        return None if any(p.kind is p.VAR_POSITIONAL for p in parameters) else Generation.FIRST
    second = positional[1]
    if second.default is second.empty or second.name.strip("_") in ("context", "ctx"):
        return Generation.SECOND
    # Any other default holds a value that the handler closes over.
    return None if second.default is None else Generation.FIRST
