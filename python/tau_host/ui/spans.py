"""Turns Rich's markup and segments into the spans that frontends draw."""

from collections.abc import Iterable
from functools import lru_cache

from rich.color import Color
from rich.console import Console
from rich.errors import MarkupError, MissingStyle
from rich.markup import RE_TAGS
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from tau_coding.tui.themes import TAU_DARK_THEME as THEME
from tau_host.daemon import valid_text
from tau_host.wire.agent_pb2 import Line
from tau_host.wire.view_pb2 import Style as WireStyle

# Colours that have a meaning become tones, so that they suit a light frontend too.
_TONES = {
    **dict.fromkeys(["red", "bright_red", THEME.error], WireStyle.TONE_ERROR),
    **dict.fromkeys(["green", "bright_green", THEME.success], WireStyle.TONE_SUCCESS),
    **dict.fromkeys(["yellow", "bright_yellow", THEME.warning], WireStyle.TONE_WARN),
    **dict.fromkeys(["blue", "bright_blue", "cyan", "bright_cyan"], WireStyle.TONE_INFO),
    THEME.accent: WireStyle.TONE_INFO,
    **dict.fromkeys(["bright_black", THEME.muted_text], WireStyle.TONE_MUTED),
}
# A colour whose channels differ by no more is a grey, and a grey this bright is plain text.
_GREY_SPREAD = 24
_PLAIN_BRIGHTNESS = 200

_console = Console(color_system=None)


def from_markup(markup: str) -> list[Line]:
    """Brackets that are no style, as in `list[int]`, stay. So does all of broken markup."""
    if not markup:
        return []
    markup = valid_text(markup)
    try:
        text = Text.from_markup(RE_TAGS.sub(lambda tag: _keep_or_escape(*tag.groups()), markup))
    except MarkupError:
        text = Text(markup)
    return [from_segments(line.render(_console)) for line in text.split(allow_blank=True)]


def from_segments(segments: Iterable[Segment]) -> Line:
    line = Line()
    for segment in segments:
        style = _wire_style(segment.style or Style.null())
        if line.spans and line.spans[-1].style == style:
            line.spans[-1].text += valid_text(segment.text)
        elif segment.text:
            line.spans.add(text=valid_text(segment.text), style=style)
    return line


def without_padding(line: Line) -> Line:
    """Drops the spaces that fill a widget's line to its right edge."""
    while line.spans and not (last := line.spans[-1]).style.bg_hex:
        last.text = last.text.rstrip(" ")
        if last.text:
            break
        del line.spans[-1]
    return line


def _keep_or_escape(whole: str, backslashes: str, tag: str) -> str:
    if len(backslashes) % 2 or tag == "/" or tag.lstrip("/").startswith("link"):
        return whole
    try:
        _console.get_style(tag.removeprefix("/"))
    except MissingStyle:
        return f"\\{whole}"
    return whole


@lru_cache(maxsize=1024)
def _wire_style(style: Style) -> WireStyle:
    wire = WireStyle(
        **{name: getattr(style, name) for name in ("bold", "dim", "italic", "underline")}
    )
    text, ground = _hex(style.color), _hex(style.bgcolor)
    if style.reverse:
        text, ground = ground or THEME.screen_background, text or THEME.screen_text
    if ground not in ("", THEME.screen_background):
        wire.fg_hex, wire.bg_hex = text, ground
    elif style.color and text:
        channels = style.color.get_truecolor()
        if tone := _TONES.get(style.color.name) or _TONES.get(text):
            wire.tone = tone
        elif max(channels) - min(channels) > _GREY_SPREAD:
            wire.fg_hex = text
        elif max(channels) < _PLAIN_BRIGHTNESS:
            wire.tone = WireStyle.TONE_MUTED
    return wire


def _hex(color: Color | None) -> str:
    return "" if color is None or color.is_default else color.get_truecolor().hex
