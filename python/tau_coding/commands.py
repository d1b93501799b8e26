"""Runs extensions' slash commands from a test."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class SlashCommand:
    name: str
    description: str
    usage: str
    aliases: tuple[str, ...]
    # Takes the text after the name.
    handler: Callable[[str], object]
    extension: str

    def answers_to(self, name: str) -> bool:
        return command_name(name) in (self.name, *self.aliases)


@dataclass(frozen=True)
class CommandResult:
    handled: bool
    message: str | None = None


def command_name(text: str) -> str:
    return text.strip().removeprefix("/").lower()


class CommandRegistry:
    """The commands that were registered when it was built. taud's own are not among them."""

    def __init__(self, commands: Iterable[SlashCommand]) -> None:
        self._commands = tuple(commands)

    def get(self, name: str) -> SlashCommand | None:
        return next((command for command in self._commands if command.answers_to(name)), None)

    def list_commands(self) -> tuple[SlashCommand, ...]:
        return tuple(sorted(self._commands, key=lambda command: command.name))

    def execute(self, session: object, text: str) -> CommandResult:
        name, _, args = text.strip().partition(" ")
        command = self.get(name) if name.startswith("/") else None
        if command is None:
            return CommandResult(handled=False)
        try:
            output = command.handler(args.strip())
        except Exception as error:
            return CommandResult(handled=True, message=f"/{command.name} failed: {error}")
        return CommandResult(handled=True, message=None if output is None else str(output))
