"""Keeps extensions' Textual widgets running, and their surfaces current."""

import asyncio
import traceback
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from dataclasses import dataclass

from textual.containers import Container
from textual.css.errors import StylesheetError
from textual.errors import NoWidget
from textual.events import Paste
from textual.message_pump import MessagePump
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget
from textual.worker import WorkerFailed

from tau_coding.extensions.failures import FAULTS
from tau_host.ui import spans
from tau_host.ui.headless import HeadlessApp, key_event
from tau_host.ui.surfaces import Spot, Surfaces
from tau_host.wire.agent_pb2 import Line, Surface, UiInput

# What frontends keep for the prompt and the status line.
_RESERVED_ROWS = 5
_SMALLEST, _LARGEST = (10, 6), (500, 200)
# How long the reply to a key waits for the widgets to act on it.
_SECONDS_TO_SETTLE = 0.25
# How long a widget may take to mount, or to handle a key while it has the focus.
_SECONDS_UNTIL_HUNG = 5
_CLASSES = {Surface.PLACEMENT_MAIN: "main", Surface.PLACEMENT_SIDEBAR: "sidebar"}
# Where a screen that a widget has pushed is shown.
_PUSHED_SCREEN = Spot("pushed screen", Surface.PLACEMENT_MAIN)


class Frame(Container):
    """Holds one extension's widget. Its region of the screen is that widget's surface."""

    def on_mount(self) -> None:
        # Such a widget fills its container, which in a slot has no height of its own.
        for widget in self.children:
            if widget.styles.height is None and not self.has_class("main"):
                widget.styles.height = "auto"


@dataclass
class _Mount:
    spot: Spot
    factory: Callable[[], Widget]
    on_failure: Callable[[], None]
    frame: Frame | None = None


class Stage:
    """All widgets share one headless app, of the size of the frontend that spoke last.

    A widget that fails is removed and reported. If it took the app along, the others are made anew
    from their factories. Use it on the loop.
    """

    def __init__(
        self,
        surfaces: Surfaces,
        size: tuple[int, int],
        report: Callable[[str, BaseException], None],
        on_focus: Callable[[], None],
        user_is_asked: Callable[[], bool],
    ) -> None:
        self._surfaces = surfaces
        self._report = report
        self._on_focus = on_focus
        self._user_is_asked = user_is_asked
        self._size = _screen_size(size)
        self._mounts: dict[str, _Mount] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._stale = False
        self._app = HeadlessApp(self._size, self._changed, self._crashed)

    @property
    def has_focus(self) -> bool:
        if len(self._app.screen_stack) != 1:
            return len(self._app.screen_stack) > 1
        return self._mount_of([self._app.focused]) is not None

    def enter(self) -> None:
        self._app.enter()

    def mount(
        self,
        spot: Spot,
        factory: Callable[[], Widget],
        on_failure: Callable[[], None] = lambda: None,
    ) -> None:
        self.unmount(spot.key)
        self._surfaces.reserve(spot)
        self._mounts[spot.key] = mount = _Mount(spot, factory, on_failure)
        self._build(mount)

    def unmount(self, key: str) -> None:
        if (mount := self._mounts.pop(key, None)) and mount.frame and mount.frame.is_attached:
            self.enter()
            # Removal waits for the widget, which may never answer.
            mount.frame.display = False
            mount.frame.remove()
            self._on_focus()

    def refresh(self) -> None:
        for mount in self._mounts.values():
            for widget in mount.frame.walk_children(Widget) if mount.frame else ():
                widget.refresh(layout=True)

    def close(self) -> None:
        self._mounts.clear()
        self._app.stop()

    async def prepare(self, size: tuple[int, int]) -> None:
        """Takes the frontend's size, ahead of an input."""
        self._size = _screen_size(size)
        await self._app.started.wait()
        self._app.resize(self._size)

    def deliver(self, request: UiInput) -> bool:
        """Gives a key or a paste to the widget with the focus. False if there is none."""
        if not self.has_focus:
            return False
        key = key_event(request.key, request.character)
        self._app.post_message(key if request.key else Paste(request.paste))
        if mount := self._mount_of([self._app.focused]):
            self._spawn(self._expect_answer(mount))
        return True

    async def settle(self) -> None:
        """Lets the widgets act, so that the next key finds the focus where they have put it."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_SETTLE):
                await asyncio.sleep(0)
                await _drained([self._app, *self._focus_chain()])
                mounted = (m.frame for m in self._mounts.values() if m.frame)
                await _drained([*mounted, self._app])
        self._on_focus()

    def blame(self, error: BaseException) -> bool:
        """For an error that Textual let through. False if no widget raised it."""
        if mount := self._mount_of(_widgets_in(error)):
            self._set_aside(mount, error)
            self._restart()
        return mount is not None

    def _build(self, mount: _Mount) -> None:
        self.enter()
        try:
            widget = mount.factory()
            if not isinstance(widget, Widget):
                raise TypeError(f"its factory returned {type(widget).__name__}, not a Widget")
        except FAULTS as error:
            self._set_aside(mount, error)
            return
        mount.frame = Frame(widget, classes=_CLASSES.get(mount.spot.placement))
        self._spawn(self._place(mount, mount.frame))

    async def _place(self, mount: _Mount, frame: Frame) -> None:
        await self._app.started.wait()
        if not self._holds(mount, frame):
            return
        try:
            async with asyncio.timeout(_SECONDS_UNTIL_HUNG) as limit:
                await self._app.base_screen.mount(frame)
        except FAULTS as error:
            if self._holds(mount, frame):
                hung = TimeoutError("it did not finish mounting")
                self._set_aside(mount, hung if limit.expired() else error)
                self._restart()

    async def _expect_answer(self, mount: _Mount) -> None:
        """A widget that has the focus and takes no more keys would lock the user out."""
        frame, chain = mount.frame, [self._app, *self._focus_chain()]
        answered = self._spawn(_drained(chain))
        while not (await asyncio.wait([answered], timeout=_SECONDS_UNTIL_HUNG))[0]:
            if not self._holds(mount, frame) or self._mount_of([self._app.focused]) is not mount:
                break
            if not self._user_is_asked():
                self._set_aside(mount, TimeoutError("it stopped taking keys"))
                self._restart()
                break
        answered.cancel()

    def _crashed(self, error: BaseException, source: MessagePump | None) -> None:
        if isinstance(error, WorkerFailed):
            error = error.error
        suspects = [*_widgets_in(error), source]
        must_restart = isinstance(error, StylesheetError)
        if mount := self._mount_of(suspects):
            self._set_aside(mount, error)
        elif len(self._app.screen_stack) > 1:
            self._report("a widget's screen, now closed,", error)
            must_restart = True
        elif self._mounts and not any(_is_plain_widget(suspect) for suspect in suspects):
            # No widget is in sight, not even one that is on its way out: the newest is likeliest.
            self._set_aside(next(reversed(self._mounts.values())), error)
        self._spawn(self._recover(self._app, must_restart))

    async def _recover(self, app: HeadlessApp, must_restart: bool) -> None:
        """Rules that do not parse stay in an app's stylesheet, and fail every later widget."""
        await asyncio.sleep(_SECONDS_TO_SETTLE)
        if app is self._app and (must_restart or not app.is_sound):
            self._restart()

    def _set_aside(self, mount: _Mount, error: BaseException) -> None:
        self._report(f"the widget {mount.spot.key!r}, now set aside,", error)
        self.unmount(mount.spot.key)
        self._surfaces.remove(mount.spot.key)
        mount.on_failure()

    def _restart(self) -> None:
        self._app.stop()
        self._app = HeadlessApp(self._size, self._changed, self._crashed)
        for mount in list(self._mounts.values()):
            self._build(mount)
        self._on_focus()

    def _changed(self) -> None:
        if not self._stale:
            self._stale = True
            asyncio.get_running_loop().call_soon(self._publish)

    def _publish(self) -> None:
        self._stale = False
        if not self._app.started.is_set() or not self._app.screen_stack:
            return
        self._on_focus()
        try:
            strips = self._app.draw()
        except Exception as error:
            self._crashed(error, None)
            return
        if len(self._app.screen_stack) > 1:
            self._surfaces.show(_PUSHED_SCREEN, _lines(strips))
            return
        self._surfaces.remove(_PUSHED_SCREEN.key)
        for mount in self._mounts.values():
            if mount.frame:
                with suppress(NoWidget):  # It has not been laid out yet.
                    area = self._app.screen.find_widget(mount.frame).region
                    rows = (
                        strip.crop(area.x, area.right) for strip in strips[area.y : area.bottom]
                    )
                    self._surfaces.show(mount.spot, _lines(rows))

    def _holds(self, mount: _Mount, frame: Frame | None) -> bool:
        return self._mounts.get(mount.spot.key) is mount and mount.frame is frame

    def _mount_of(self, nodes: Iterable[object]) -> _Mount | None:
        frames = filter(None, map(_frame_around, nodes))
        return next((m for f in frames for m in self._mounts.values() if m.frame is f), None)

    def _focus_chain(self) -> list[MessagePump]:
        focused = self._app.focused if self._app.screen_stack else None
        return list(focused.ancestors_with_self) if focused else []

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


def _screen_size(frontend: tuple[int, int]) -> tuple[int, int]:
    columns, rows = frontend[0], frontend[1] - _RESERVED_ROWS
    return min(max(columns, _SMALLEST[0]), _LARGEST[0]), min(max(rows, _SMALLEST[1]), _LARGEST[1])


def _lines(strips: Iterable[Strip]) -> list[Line]:
    return [spans.without_padding(spans.from_segments(strip)) for strip in strips]


def _is_plain_widget(node: object) -> bool:
    return isinstance(node, Widget) and not isinstance(node, Screen)


def _frame_around(node: object) -> Frame | None:
    ancestors = node.ancestors_with_self if isinstance(node, Widget) else ()
    return next((ancestor for ancestor in ancestors if isinstance(ancestor, Frame)), None)


def _widgets_in(error: BaseException) -> list[object]:
    """The objects whose methods the error passed through, the innermost first."""
    return [frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__)][::-1]


async def _drained(pumps: Iterable[MessagePump]) -> None:
    """Waits until each in turn has handled the messages that it holds."""
    for pump in pumps:
        reached = asyncio.Event()
        if pump.is_running and pump.call_later(reached.set):
            await reached.wait()
