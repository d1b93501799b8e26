"""The colours that widgets are given.

Frontends have palettes of their own, so the host turns these colours back into tones, and leaves
out the background and the plain text colour.
"""

from dataclasses import dataclass, field

_BACKGROUND = "#101216"
_RAISED = "#23272f"
_TEXT = "#dfe3ea"
_MUTED = "#838b99"
_ACCENT = "#5fb3f0"
_SUCCESS = "#62c585"
_WARNING = "#e3b558"
_ERROR = "#ee7373"


@dataclass(frozen=True)
class TuiRoleStyle:
    border: str
    body: str


def _role_styles() -> dict[str, TuiRoleStyle]:
    borders = {
        _ACCENT: ("user", "skill", "custom"),
        _SUCCESS: ("assistant",),
        _WARNING: ("tool",),
        _ERROR: ("error",),
        _MUTED: ("status", "thinking", "branch_summary", "compaction_summary"),
    }
    return {role: TuiRoleStyle(color, _TEXT) for color, roles in borders.items() for role in roles}


@dataclass(frozen=True)
class TuiTheme:
    name: str = "taud"
    dark: bool = True
    screen_background: str = _BACKGROUND
    screen_text: str = _TEXT
    chrome_background: str = _BACKGROUND
    chrome_text: str = _TEXT
    muted_text: str = _MUTED
    sidebar_background: str = _BACKGROUND
    border: str = _MUTED
    transcript_background: str = _BACKGROUND
    prompt_background: str = _RAISED
    prompt_text: str = _TEXT
    prompt_border: str = _MUTED
    autocomplete_background: str = _RAISED
    accent: str = _ACCENT
    success: str = _SUCCESS
    warning: str = _WARNING
    error: str = _ERROR
    tool_success_text: str = _SUCCESS
    tool_error_text: str = _ERROR
    highlight_background: str = _ACCENT
    highlight_text: str = _BACKGROUND
    markdown_heading: str = _ACCENT
    markdown_table_header: str = _ACCENT
    markdown_table_border: str = _MUTED
    markdown_inline_code: str = _WARNING
    markdown_code_block_background: str = _RAISED
    markdown_link: str = _ACCENT
    markdown_bullet: str = _ACCENT
    completion_selected: str = f"bold {_BACKGROUND} on {_ACCENT}"
    completion_selected_description: str = f"{_BACKGROUND} on {_ACCENT}"
    completion_description: str = _MUTED
    syntax_theme: str = "ansi_dark"
    role_styles: dict[str, TuiRoleStyle] = field(default_factory=_role_styles)


TAU_DARK_THEME = TuiTheme()
