from harness import REPO, Call

REPORTER = """
import asyncio
from pathlib import Path

from tau_agent.tools import AgentTool, AgentToolResult

async def survey(arguments, signal=None, on_update=None):
    on_update("halfway there")
    while not Path("go").exists():
        await asyncio.sleep(0.05)
    return AgentToolResult(tool_call_id="", name="survey", ok=True, content="raw result")

def draw_note(message, options):
    return "[bold]Noted[/bold]" + (f": {message.content}" if options.expanded else "")

def setup(tau):
    tau.register_tool(AgentTool(
        name="survey", description="Surveys.", input_schema={"type": "object"}, executor=survey,
        render_call=lambda arguments: f"▸ Surveying {arguments['place']}",
    ))
    tau.register_message_renderer("note", draw_note)
    tau.register_command(
        "note", lambda args, context: tau.send_custom_message(args, custom_type="note")
    )
"""


def test_a_textual_widget_takes_keys(chat):
    screen = chat("chat", "-x", REPO / "examples/extensions/scratchpad.py", shows="notes: 0")
    screen.type("draft")
    screen.press("C-g")
    screen.wait("Scratchpad", "New note")
    screen.type("milk, 2 l")
    screen.paste(" & 卵")
    screen.press("Enter")
    screen.wait("1. milk, 2 l & 卵", "notes: 1", "❯ draft\n")
    screen.resize(60, 18)
    screen.wait("Scratchpad", f"\n{'─' * 60}\n❯ draft")
    screen.press("Escape")
    shown = screen.wait("ctrl+d leave", "notes: 1", gone=["Scratchpad"])
    assert shown.count("❯ draft") == 1
    screen.type("ed")
    screen.wait("❯ drafted")
    screen.press("C-c", "C-g")
    screen.wait("Scratchpad")
    screen.press("C-c", "C-c")
    screen.wait("[exit 0]")


def test_an_extension_draws_its_tool_call_and_its_message(tau, provider, chat):
    (tau.project / "reporter.py").write_text(REPORTER)
    provider.script(Call("survey", {"place": "the attic"}))
    screen = chat("chat", "-x", "reporter.py", "go")
    screen.wait(" Surveying the attic", "└ halfway there", gone=["▸"])
    (tau.project / "go").touch()
    screen.wait("✓ Surveying the attic", "raw result", "done", gone=["halfway", "esc to cancel"])
    screen.send("/note buy milk")
    screen.wait("\nNoted\n")
    screen.press("C-o")
    screen.wait("Noted: buy milk")
