"""A permission gate: commands that publish or destroy work run only if the user agrees.

With nobody there to ask, `confirm` gives False, so they are blocked.
"""

import re

from tau_coding.extensions import ToolCallHookResult

NEEDS_CONSENT = re.compile(
    r"\b(git\s+(push|clean|reset\s+--hard)|rm\s+(-\S+\s+)*(-\w*[rR]|--recursive)|sudo)"
)


def setup(tau):
    # A handler is asked twice about one call if a later one changes the arguments.
    @tau.on("tool_call")
    async def gate(event, context):
        command = event.arguments.get("command", "") if event.tool_name == "bash" else ""
        if NEEDS_CONSENT.search(command) and not await context.ui.confirm("Run this?", command):
            return ToolCallHookResult(block=True, reason="the user has not agreed to this command")
        return None
