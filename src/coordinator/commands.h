#ifndef TAU_COORDINATOR_COMMANDS_H_
#define TAU_COORDINATOR_COMMANDS_H_

// Finding the owner of a slash command.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/plugin.h"

namespace tau {

struct CommandLine {
  // Without the slash, and case-folded.
  std::string name;
  std::string args;
};

// Null when `text` is a prompt, as is one that starts with a path such as /etc/hosts.
std::optional<CommandLine> ParseCommandLine(string_view text);

struct PluginCommand {
  std::shared_ptr<Plugin> plugin;
  wire::RunCommandRequest request;
};

// The first plugin in load order that declares the command, or an alias of it.
std::optional<PluginCommand> FindPluginCommand(const PluginList& plugins, const CommandLine& line);

// Adds the plugins' commands and aliases to `commands`, less those whose name is taken.
void AddPluginCommands(const PluginList& plugins, std::vector<wire::Command>& commands);

}  // namespace tau

#endif  // TAU_COORDINATOR_COMMANDS_H_
