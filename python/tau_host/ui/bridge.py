"""The frontend as extensions see it."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from tau_coding.extensions import ui
from tau_coding.extensions.failures import FAULTS
from tau_coding.extensions.payloads import NotifyLevel
from tau_coding.extensions.runtime import ExtensionRuntime
from tau_host.daemon import Daemon, valid_text
from tau_host.ui.surfaces import Spot, Surfaces
from tau_host.watchdog import current_call, impatience
from tau_host.wire import agent_pb2, host_pb2
from tau_host.wire.agent_pb2 import Question, Surface

if TYPE_CHECKING:
    from tau_host.ui.stage import Stage

_PLACEMENTS = {
    "above_prompt": Surface.PLACEMENT_ABOVE_PROMPT,
    "below_prompt": Surface.PLACEMENT_BELOW_PROMPT,
}
_NEVER_OFFERED = ("ctrl+c", "ctrl+d")
_MAIN_VIEW = Spot("main view", Surface.PLACEMENT_MAIN)


class _MainView:
    """A MainViewHandle."""

    def __init__(self, remove: Callable[[], None]) -> None:
        self._remove = remove
        self._closed = asyncio.Event()
        self._result: object = None

    @property
    def is_open(self) -> bool:
        return not self._closed.is_set()

    def close(self, result: object = None) -> None:
        if self.is_open:
            self._result = result
            self._closed.set()
            self._remove()

    async def wait(self) -> object:
        await self._closed.wait()
        return self._result


class DaemonUi(ui.UiBridge):
    """Use it on the loop. Rich and Textual are imported when an extension first needs them."""

    def __init__(self, daemon: Daemon, runtime: ExtensionRuntime) -> None:
        self._daemon = daemon
        self._runtime = runtime
        self._surfaces = Surfaces(daemon)
        self._stage: Stage | None = None
        self._main_view: _MainView | None = None
        self._interceptors: dict[object, ui.KeyInterceptor] = {}
        self._keyboard = agent_pb2.Keyboard()
        self._has_ui = self._shows_surfaces = False
        self._open_dialogs = 0
        self._prompt = ""
        self._size = (80, 24)

    def update(self, session: agent_pb2.SessionContext) -> None:
        self._has_ui = session.has_ui
        # It stays true, so that surfaces are current for a frontend that comes back.
        self._shows_surfaces |= session.supports_components

    def enter(self) -> None:
        """Lets the running task, and those it starts, handle widgets."""
        if self._stage:
            self._stage.enter()

    def blame_widget(self, error: BaseException) -> bool:
        """If a widget raised the error, sets it aside and returns True."""
        return self._stage is not None and self._stage.blame(error)

    @property
    def has_ui(self) -> bool:
        return self._has_ui

    @property
    def supports_components(self) -> bool:
        return self._shows_surfaces

    @property
    def supports_sidebar(self) -> bool:
        return self._shows_surfaces

    def notify(self, message: str, level: NotifyLevel = "info") -> None:
        wire_level = "warn" if level == "warning" else valid_text(level)
        self._daemon.send(host_pb2.NotifyRequest(level=wire_level, message=valid_text(message)))

    async def select(
        self, title: str, options: Sequence[str], *, timeout: float | None = None
    ) -> str | None:
        by_label = {valid_text(option): option for option in options}
        question = Question(kind=Question.KIND_SELECT, options=list(by_label))
        answer = await self._ask(title, question, timeout) if by_label else None
        return by_label.get(answer.value) if answer else None

    async def confirm(self, title: str, message: str, *, timeout: float | None = None) -> bool:
        question = Question(kind=Question.KIND_CONFIRM, description=valid_text(message))
        answer = await self._ask(title, question, timeout)
        return answer is not None and answer.confirmed

    async def input(
        self, title: str, placeholder: str = "", *, timeout: float | None = None
    ) -> str | None:
        question = Question(kind=Question.KIND_INPUT, placeholder=valid_text(placeholder))
        answer = await self._ask(title, question, timeout)
        return answer.value if answer else None

    def get_prompt_text(self) -> str:
        return self._prompt

    def request_render(self) -> None:
        if self._stage:
            self._stage.refresh()

    def set_slot_widget(
        self,
        key: str,
        content: ui.SlotWidgetContent | None,
        *,
        placement: ui.Placement = "above_prompt",
    ) -> None:
        if placement not in _PLACEMENTS:
            raise ValueError(f"placement is 'above_prompt' or 'below_prompt', not {placement!r}")
        self._fill(Spot(key, _PLACEMENTS[placement]), content)

    def set_sidebar_section(
        self, extension_name: str, key: str, *, title: str, content: ui.SidebarContent
    ) -> None:
        self._fill(Spot(f"{extension_name}/{key}", Surface.PLACEMENT_SIDEBAR, title), content)

    def remove_sidebar_section(self, extension_name: str, key: str) -> None:
        self._remove(f"{extension_name}/{key}")

    def open_main_view(self, factory: ui.MainViewFactory) -> ui.MainViewHandle:
        if not self._shows_surfaces:
            return super().open_main_view(factory)
        if self._main_view:
            self._main_view.close()
        view = self._main_view = _MainView(lambda: self._remove(_MAIN_VIEW.key))
        self._open_stage().mount(_MAIN_VIEW, lambda: factory(view, self.theme), view.close)
        return view

    def register_key_interceptor(self, handler: ui.KeyInterceptor) -> Callable[[], None]:
        if not self._shows_surfaces:
            return super().register_key_interceptor(handler)
        # Now, since a key is not kept waiting for as long as this takes.
        import tau_host.ui.headless  # noqa: F401

        self._interceptors[ticket := object()] = handler
        self._publish_keyboard()
        return lambda: self._remove_interceptor(ticket)

    def clear_components(self) -> None:
        if self._main_view:
            self._main_view.close()
        if self._stage:
            self._stage.close()
            self._stage = None
        self._interceptors.clear()
        self._surfaces.clear()
        self._publish_keyboard()

    async def handle_input(self, request: agent_pb2.UiInput) -> agent_pb2.UiInputResponse:
        self._prompt = request.prompt_text
        if request.columns > 0 and request.rows > 0:
            self._size = (request.columns, request.rows)
        if self._stage:
            await self._stage.prepare(self._size)
        if request.key in _NEVER_OFFERED:
            return agent_pb2.UiInputResponse()
        consumed = bool(request.key) and self._intercept(request)
        if self._stage and (request.key or request.paste):
            consumed = consumed or self._stage.deliver(request)
            await self._stage.settle()
        return agent_pb2.UiInputResponse(consumed=consumed)

    async def _ask(
        self, title: str, question: Question, timeout: float | None
    ) -> agent_pb2.AskResponse | None:
        """None stands for a cancelled dialog."""
        if not self._has_ui:
            return None
        question.title = valid_text(title)
        request, call = agent_pb2.AskRequest(question=question), current_call.get()
        call_id = call.id if call and not call.finished else ""
        self._open_dialogs += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(timeout):
                    answer = await self._daemon.call_aside(request, agent_pb2.AskResponse, call_id)
                return None if answer.canceled else answer
            return None
        finally:
            self._open_dialogs -= 1

    def _fill(self, spot: Spot, content: ui.SlotWidgetContent | None) -> None:
        if content is None or not self._shows_surfaces:
            self._remove(spot.key)
        elif callable(content):
            self._open_stage().mount(spot, lambda: content(self.theme))
        else:
            from tau_host.ui.spans import from_markup

            if self._stage:
                self._stage.unmount(spot.key)
            texts = [content] if isinstance(content, str) else content
            self._surfaces.show(
                spot, [line for text in texts for line in from_markup(text) or [agent_pb2.Line()]]
            )

    def _remove(self, key: str) -> None:
        if self._stage:
            self._stage.unmount(key)
        self._surfaces.remove(key)

    def _open_stage(self) -> "Stage":
        if self._stage is None:
            from tau_host.ui.stage import Stage

            self._stage = Stage(
                self._surfaces,
                self._size,
                report=self._runtime.report_failure,
                on_focus=self._publish_keyboard,
                user_is_asked=lambda: self._open_dialogs > 0,
            )
        return self._stage

    def _intercept(self, request: agent_pb2.UiInput) -> bool:
        for ticket, interceptor in list(self._interceptors.items()):
            from tau_host.ui.headless import key_event

            try:
                with impatience():
                    if interceptor(key_event(request.key, request.character), self._prompt):
                        return True
            except FAULTS as error:
                self._remove_interceptor(ticket)
                self._runtime.report_failure("a key interceptor, now set aside,", error)
        return False

    def _remove_interceptor(self, ticket: object) -> None:
        self._interceptors.pop(ticket, None)
        self._publish_keyboard()

    def _publish_keyboard(self) -> None:
        focused = self._stage is not None and self._stage.has_focus
        keyboard = agent_pb2.Keyboard(intercept=bool(self._interceptors), focused=focused)
        if keyboard != self._keyboard:
            self._keyboard = keyboard
            self._daemon.send(agent_pb2.SetKeyboardRequest(keyboard=keyboard), replaces="keyboard")
