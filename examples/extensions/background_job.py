"""A background notifier: `/job COMMAND` returns at once, and the model hears how it ended."""

import asyncio

from rich.markup import escape

TAIL_BYTES = 2000


def draw_report(view, options):
    status = view.details["status"]
    verdict = "[green]done[/]" if status == 0 else f"[red]exit {status}[/]"
    line = f"{verdict} {escape(view.details['command'])}"
    return f"{line}\n[dim]{escape(view.details['tail'])}[/]" if options.expanded else line


def setup(tau):
    running = {}

    def show_running():
        lines = [f"[dim]running:[/] {escape(command)}" for command in running.values()]
        tau.context.ui.components.set_slot_widget("jobs", lines or None)

    async def run(command):
        process = await asyncio.create_subprocess_shell(
            command, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.STDOUT
        )
        output, _ = await process.communicate()
        status, tail = process.returncode, output[-TAIL_BYTES:].decode(errors="replace").rstrip()
        tau.notify(f"{command} has ended", "info" if status == 0 else "warning")
        tau.send_custom_message(
            f"The background job `{command}` exited with status {status}:\n{tail}",
            custom_type="job-report",
            details={"command": command, "status": status, "tail": tail},
        )

    def forget(task):
        del running[task]
        show_running()

    def start(command, context):
        if not command:
            return "Usage: /job COMMAND"
        task = asyncio.create_task(run(command))
        running[task] = command
        task.add_done_callback(forget)
        show_running()
        return None

    tau.register_message_renderer("job-report", draw_report)
    tau.register_command(
        "job", start, description="Run a command in the background", usage="/job COMMAND"
    )
