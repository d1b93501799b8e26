"""What extensions need from a frontend, and stand-ins for when there is none."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

from tau_coding.extensions.payloads import NotifyLevel
from tau_coding.tui.themes import TAU_DARK_THEME, TuiTheme

if TYPE_CHECKING:
    from textual.events import Key
    from textual.widget import Widget


class MainViewHandle(Protocol):
    @property
    def is_open(self) -> bool: ...

    def close(self, result: object = None) -> None: ...

    async def wait(self) -> object:
        """Gives what `close` was given, or None if the host took the view down."""


Placement: TypeAlias = Literal["above_prompt", "below_prompt"]
SlotWidgetFactory: TypeAlias = Callable[[TuiTheme], "Widget"]
SlotWidgetContent: TypeAlias = Sequence[str] | SlotWidgetFactory
SidebarWidgetFactory: TypeAlias = SlotWidgetFactory
SidebarContent: TypeAlias = SlotWidgetContent
MainViewFactory: TypeAlias = Callable[[MainViewHandle, TuiTheme], "Widget"]
KeyInterceptor: TypeAlias = Callable[["Key", str], bool]


class _ClosedView:
    is_open = False

    def close(self, result: object = None) -> None:
        pass

    async def wait(self) -> object:
        return None


class ComponentBridge:
    """Widgets around the prompt. As it stands, it serves a frontend that shows none."""

    @property
    def supports_components(self) -> bool:
        return False

    @property
    def theme(self) -> TuiTheme:
        return TAU_DARK_THEME

    def get_prompt_text(self) -> str:
        return ""

    def request_render(self) -> None:
        pass

    def set_slot_widget(
        self, key: str, content: SlotWidgetContent | None, *, placement: Placement = "above_prompt"
    ) -> None:
        pass

    def open_main_view(self, factory: MainViewFactory) -> MainViewHandle:
        return _ClosedView()

    def register_key_interceptor(self, handler: KeyInterceptor) -> Callable[[], None]:
        """Returns a function that removes the interceptor."""
        return lambda: None


class UiBridge(ComponentBridge):
    """A frontend. As it stands, it shows nothing and cancels every dialog."""

    @property
    def has_ui(self) -> bool:
        return False

    @property
    def supports_sidebar(self) -> bool:
        return False

    def notify(self, message: str, level: NotifyLevel = "info") -> None:
        pass

    async def select(
        self, title: str, options: Sequence[str], *, timeout: float | None = None
    ) -> str | None:
        return None

    async def confirm(self, title: str, message: str, *, timeout: float | None = None) -> bool:
        return False

    async def input(
        self, title: str, placeholder: str = "", *, timeout: float | None = None
    ) -> str | None:
        return None

    def set_sidebar_section(
        self, extension_name: str, key: str, *, title: str, content: SidebarContent
    ) -> None:
        pass

    def remove_sidebar_section(self, extension_name: str, key: str) -> None:
        pass

    def clear_components(self) -> None:
        pass


NullUiBridge = UiBridge


class StderrUiBridge(UiBridge):
    def notify(self, message: str, level: NotifyLevel = "info") -> None:
        print(f"{level}: {message}", file=sys.stderr)
