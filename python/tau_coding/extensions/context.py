"""What an extension can read of its session, and its way to the frontend."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from tau_agent.generation import Generation
from tau_agent.messages import AgentMessage
from tau_agent.session import CustomEntry
from tau_agent.types import JSONValue
from tau_coding.extensions.extension import Extension
from tau_coding.extensions.payloads import ExtensionError, NotifyLevel
from tau_coding.extensions.ui import ComponentBridge, SidebarContent
from tau_coding.paths import TauPaths
from tau_coding.project_trust import ProjectTrustResolution

if TYPE_CHECKING:
    from tau_coding.extensions.runtime import ExtensionRuntime


@dataclass(frozen=True)
class OutgoingMessage:
    content: str
    deliver_as: str
    custom_type: str | None = None
    details: JSONValue = None
    trigger_turn: bool = True


@dataclass(frozen=True)
class ModelChoice:
    provider_name: str
    model: str


class SessionView(Protocol):
    """The session behind a runtime. A test's own needs only the members that the test reaches."""

    cwd: Path
    model: str
    provider_name: str
    session_id: str | None
    session_name: str | None
    system_prompt: str
    thinking_level: str
    is_running: bool
    available_model_choices: tuple[ModelChoice, ...]
    project_trust_resolution: ProjectTrustResolution | None
    entries: list[CustomEntry]

    @property
    def messages(self) -> Sequence[AgentMessage]: ...

    async def append_custom_entry(self, namespace: str, data: JSONValue) -> None: ...


class BoundSession(SessionView, Protocol):
    """A session that keeps its own queues of messages."""

    def queue_steering_message(
        self, content: str, *, custom_type: str | None = None, details: JSONValue = None
    ) -> None: ...

    def queue_follow_up_message(
        self, content: str, *, custom_type: str | None = None, details: JSONValue = None
    ) -> None: ...


class Handle:
    """An object given to one extension. It raises ExtensionError once that one is unloaded."""

    def __init__(self, runtime: "ExtensionRuntime", extension: Extension) -> None:
        self.__runtime = runtime
        self._extension = extension

    @property
    def _runtime(self) -> "ExtensionRuntime":
        if not self._extension.active:
            raise ExtensionError(
                f"this object of the extension {self._extension.name} is stale: "
                "use the one that its latest setup was given"
            )
        return self.__runtime

    @property
    def _session(self) -> SessionView:
        return self._runtime.session_view


class ExtensionSidebar(Handle):
    @property
    def supported(self) -> bool:
        return self._runtime.ui.supports_sidebar

    def set_section(self, key: str, *, title: str, content: SidebarContent) -> None:
        self._runtime.ui.set_sidebar_section(
            self._extension.name, key, title=title, content=content
        )

    def remove_section(self, key: str) -> None:
        self._runtime.ui.remove_sidebar_section(self._extension.name, key)


class ExtensionUi(Handle):
    @property
    def has_ui(self) -> bool:
        return self._runtime.ui.has_ui

    @property
    def components(self) -> ComponentBridge:
        return self._runtime.ui

    @property
    def sidebar(self) -> ExtensionSidebar:
        return ExtensionSidebar(self._runtime, self._extension)

    def notify(self, message: str, level: NotifyLevel = "info") -> None:
        self._runtime.ui.notify(message, level)

    async def select(
        self, title: str, options: Sequence[str], *, timeout: float | None = None
    ) -> str | None:
        return await self._runtime.ui.select(title, options, timeout=timeout)

    async def confirm(self, title: str, message: str, *, timeout: float | None = None) -> bool:
        return await self._runtime.ui.confirm(title, message, timeout=timeout)

    async def input(
        self, title: str, placeholder: str = "", *, timeout: float | None = None
    ) -> str | None:
        return await self._runtime.ui.input(title, placeholder, timeout=timeout)


class ExtensionContext(Handle):
    """During `setup`, only `paths`, `has_ui` and `ui` can be read."""

    @property
    def paths(self) -> TauPaths:
        return self._runtime.paths

    @property
    def has_ui(self) -> bool:
        return self._runtime.ui.has_ui

    @property
    def ui(self) -> ExtensionUi:
        return ExtensionUi(self._runtime, self._extension)

    @property
    def cwd(self) -> Path:
        return self._session.cwd

    @property
    def model(self) -> str:
        return self._session.model

    @property
    def provider_name(self) -> str:
        return self._session.provider_name

    @property
    def session_id(self) -> str | None:
        return self._session.session_id

    @property
    def session_name(self) -> str | None:
        return self._session.session_name

    @property
    def system_prompt(self) -> str:
        return self._session.system_prompt

    @property
    def thinking_level(self) -> str:
        return self._session.thinking_level

    @property
    def is_running(self) -> bool:
        return self._session.is_running

    @property
    def available_model_choices(self) -> tuple[ModelChoice, ...]:
        return self._session.available_model_choices

    @property
    def project_trust_resolution(self) -> ProjectTrustResolution | None:
        return self._session.project_trust_resolution

    @property
    def available_providers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(choice.provider_name for choice in self.available_model_choices))

    @property
    def project_trusted(self) -> bool:
        resolution = self.project_trust_resolution
        return resolution is not None and resolution.trusted

    @property
    def inference_provider(self) -> str | None:
        """Always None: taud pins no Hugging Face route."""
        return None

    @property
    def inference_provider_mode(self) -> str:
        return "automatic"

    @property
    def transcript(self) -> tuple[AgentMessage, ...]:
        """Copies of the conversation's messages."""
        session = self._session
        if self._extension.generation is Generation.FIRST and hasattr(session, "first_messages"):
            return tuple(session.first_messages)
        return tuple(message.model_copy(deep=True) for message in session.messages)

    def entries(self, namespace: str) -> tuple[JSONValue, ...]:
        """What `append_entry` has stored in this session, oldest first. Only taud has this."""
        stored = (entry for entry in self._session.entries if entry.namespace == namespace)
        return tuple(entry.model_copy(deep=True).data for entry in stored)
