"""The lines that extensions keep on screen."""

from dataclasses import dataclass

from tau_host.daemon import Daemon, valid_text
from tau_host.wire.agent_pb2 import Line, SetSurfaceRequest, Surface


@dataclass(frozen=True)
class Spot:
    """Where a surface shows."""

    key: str
    placement: Surface.Placement
    title: str = ""


class Surfaces:
    """Tells taud of changes only. When drawings come faster than it takes them, the last counts."""

    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self._shown: dict[str, Surface] = {}

    def show(self, spot: Spot, lines: list[Line]) -> None:
        surface = Surface(
            key=valid_text(spot.key),
            placement=spot.placement,
            title=valid_text(spot.title),
            lines=lines,
        )
        if self._shown.get(spot.key) != surface:
            self._shown[spot.key] = surface
            self._send(SetSurfaceRequest(surface=surface))

    def reserve(self, spot: Spot) -> None:
        """Takes a place in the order for a widget that has yet to draw itself."""
        if spot.key not in self._shown:
            self.show(spot, [])

    def remove(self, key: str) -> None:
        if surface := self._shown.pop(key, None):
            self._send(SetSurfaceRequest(surface=Surface(key=surface.key), remove=True))

    def clear(self) -> None:
        for key in list(self._shown):
            self.remove(key)

    def _send(self, request: SetSurfaceRequest) -> None:
        self._daemon.send(request, replaces=("surface", request.surface.key))
