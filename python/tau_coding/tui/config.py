"""The first generation's name for tau_coding.tui.themes."""

from tau_coding.tui.themes import TAU_DARK_THEME, TuiRoleStyle, TuiTheme

__all__ = ["TAU_DARK_THEME", "TuiRoleStyle", "TuiTheme"]
