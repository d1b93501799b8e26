"""A Textual app with no terminal. All our use of Textual's private API is in this module."""

import asyncio
import sys
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, ClassVar

from textual._context import active_app, active_message_pump
from textual.app import App
from textual.binding import BindingType
from textual.events import Key, Resize
from textual.geometry import Size
from textual.keys import _character_to_key
from textual.message_pump import MessagePump
from textual.screen import Screen
from textual.strip import Strip
from textual.theme import Theme

from tau_coding.tui.themes import TAU_DARK_THEME as THEME


class HeadlessApp(App[None], inherit_bindings=False):
    """Starts on the running loop when made. No failure ends it: each goes to `on_crash`."""

    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "leave")]
    CSS = """
    Screen { overflow: hidden; }
    Frame { height: auto; max-height: 50%; overflow: hidden; }
    Frame.main { height: 1fr; max-height: 100%; min-height: 3; }
    Frame.sidebar { max-width: 40; }
    """

    def __init__(
        self,
        size: tuple[int, int],
        on_change: Callable[[], None],
        on_crash: Callable[[BaseException, MessagePump | None], object],
    ) -> None:
        super().__init__()
        self._tell_change = on_change
        self._tell_crash = on_crash
        self.started = asyncio.Event()
        # Textual would swallow what extensions print.
        self._capture_stdout, self._capture_stderr = sys.stdout, sys.stderr  # type: ignore[assignment]
        # NO_COLOR is for each frontend to heed.
        self._filters = self._filters[:1]
        self.animation_level = "none"
        self.register_theme(_textual_theme())
        self.theme = THEME.name
        self._life = asyncio.create_task(self.run_async(headless=True, size=size))

    @property
    def is_sound(self) -> bool:
        """False once a failure has stopped the app's own message loop, or its screen's."""
        return self.is_running and all(screen.is_running for screen in self.screen_stack)

    @property
    def base_screen(self) -> Screen[Any]:
        return self.screen_stack[0]

    def enter(self) -> None:
        """Makes this the app that widgets find from the running task."""
        if active_app.get(None) is not self:
            active_app.set(self)
            active_message_pump.set(self)

    def resize(self, size: tuple[int, int]) -> None:
        if self._driver and self._driver._size != size:
            self._driver._size = size
            self.post_message(Resize(Size(*size), Size(*size)))

    def draw(self) -> list[Strip]:
        """The lines of the topmost screen."""
        return self.screen._compositor.render_strips()

    def stop(self) -> None:
        self._tell_change, self._tell_crash = lambda: None, lambda error, source: None
        super().exit()

    def exit(self, *arguments: Any, **options: Any) -> None:
        self._handle_exception(RuntimeError("a widget cannot end the session with App.exit"))

    def on_mount(self) -> None:
        self.watch(self.screen, "focused", lambda: self._tell_change())
        self.started.set()

    def action_leave(self) -> None:
        """An Escape that no widget wanted hands the keyboard back."""
        if len(self.screen_stack) > 1:
            self.pop_screen()
        else:
            self.set_focus(None)

    def get_theme_variable_defaults(self) -> dict[str, str]:
        colors = asdict(THEME) | {"tool_running": THEME.warning, "markdown_highlight": THEME.accent}
        return {
            f"tau-{name.replace('_', '-')}": value
            for name, value in colors.items()
            if str(value).startswith("#")
        }

    def post_display_hook(self) -> None:
        self._tell_change()

    def _handle_exception(self, error: Exception) -> None:
        self._tell_crash(error, active_message_pump.get(None))


def key_event(key: str, character: str) -> Key:
    """Frontends send `+` where Textual says `plus`."""
    if len(key) == 1:
        return Key(_character_to_key(key), key)
    return Key(key, character or (" " if key == "space" else None))


def _textual_theme() -> Theme:
    return Theme(
        name=THEME.name,
        primary=THEME.accent,
        accent=THEME.accent,
        success=THEME.success,
        warning=THEME.warning,
        error=THEME.error,
        foreground=THEME.screen_text,
        background=THEME.screen_background,
        surface=THEME.prompt_background,
    )
