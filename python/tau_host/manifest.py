"""What the host tells taud about itself."""

import json
from collections.abc import Sequence
from pathlib import Path

from tau_coding.extensions.discovery import MANIFEST
from tau_coding.extensions.registry import to_json
from tau_coding.extensions.runtime import ExtensionRuntime
from tau_host.builtin_names import translate, wire_name
from tau_host.daemon import valid_text
from tau_host.event_sources import daemon_events_for
from tau_host.wire import agent_pb2, extension_pb2


class Manifest:
    """Reads the runtime's registrations, from any thread."""

    def __init__(self, runtime: ExtensionRuntime) -> None:
        self._runtime = runtime
        self._registry = runtime.registry
        # The entry files that have had a tool_call handler, and no longer load.
        self.broken_guards: list[str] = []
        # One that loads may subscribe as late as session_start, and calls must wait for that.
        self._has_had_guards = False

    def find_broken_guards(self, previous: Sequence[str]) -> None:
        failed = self._runtime.problems.failed_paths
        loaded = {valid_text(extension.path) for extension in self._registry.extensions}
        self._has_had_guards = not loaded.isdisjoint(previous)
        # A manifest or folder that cannot be read hides all the extensions in it.
        roots = [valid_text(path.parent if path.name == MANIFEST else path) for path in failed]
        self.broken_guards = [
            guard
            for guard in previous
            if guard not in loaded
            and Path(guard).exists()
            and any(Path(guard).is_relative_to(root) for root in roots)
        ]

    def capabilities(self) -> extension_pb2.GetCapabilitiesResponse:
        events = {"session_update"}.union(*map(daemon_events_for, self._registry.subscriptions))
        if self.broken_guards or self._has_had_guards:
            events.add("before_tool_exec")
        return extension_pb2.GetCapabilitiesResponse(
            capabilities=["agent", "commands", "tools", *(f"events:{e}" for e in sorted(events))]
        )

    def metadata(self) -> extension_pb2.GetMetadataResponse:
        commands = (
            extension_pb2.Command(
                name=valid_text(command.name),
                description=valid_text(command.description or ""),
                extension_name=valid_text(command.extension),
                args_hint=valid_text(command.usage).removeprefix(f"/{command.name}").strip(),
            )
            for command in self._runtime.build_command_registry().list_commands()
        )
        return extension_pb2.GetMetadataResponse(name="python", commands=commands)

    def tools(self) -> extension_pb2.GetToolsResponse:
        tools = (
            extension_pb2.ToolDefinition(
                name=valid_text(wire_name(tool.name)),
                description=valid_text(tool.description),
                input_schema=to_json(
                    translate(tool.name, json.loads(to_json(tool.parameters)), is_schema=True)
                ),
            )
            for tool in self._runtime.extension_tools
        )
        return extension_pb2.GetToolsResponse(tools=tools)

    def describe(self) -> agent_pb2.DescribeResponse:
        reply = agent_pb2.DescribeResponse(
            prompt_guidelines=map(valid_text, self._runtime.prompt_guidelines),
            message_renderers=(valid_text(name) for name, _, _ in self._registry.renderers),
        )
        for name, extension, tool in self._registry.tools:
            guidelines = tool.prompt_guidelines or ()
            reply.tools.add(
                name=valid_text(wire_name(name)),
                prompt_snippet=valid_text(tool.prompt_snippet or ""),
                prompt_guidelines=map(
                    valid_text, [guidelines] if isinstance(guidelines, str) else guidelines
                ),
                renders_call=tool.render_call is not None,
                renders_result=tool.render_result is not None,
                owner=valid_text(extension.name),
            )
        for section in self._runtime.prompt_sections:
            reply.prompt_sections.add(
                title=valid_text(section.title or ""), body=valid_text(section.body)
            )
        for name, _, command in self._registry.commands:
            if name != command.name:
                reply.command_aliases[valid_text(name)] = valid_text(command.name)
        guards = {valid_text(s.extension.path) for s in self._registry.subscribed("tool_call")}
        reply.guards.extend(sorted(guards.union(self.broken_guards)))
        return reply
