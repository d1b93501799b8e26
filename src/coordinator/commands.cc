#include "coordinator/commands.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace tau {
namespace {

string_view BareName(string_view name) {
  return absl::StripPrefix(absl::StripAsciiWhitespace(name), "/");
}

std::string CommandKey(string_view name) { return FoldCase(BareName(name)); }

// The first word, and the rest.
std::pair<string_view, string_view> SplitWord(string_view text) {
  const size_t end = std::min(text.find_first_of(" \t\r\n"), text.size());
  return {text.substr(0, end), absl::StripAsciiWhitespace(text.substr(end))};
}

template <typename Commands>
const wire::Command* FindByKey(const Commands& commands, const std::string& key) {
  const auto found = std::ranges::find(
      commands, key, [](const wire::Command& command) { return CommandKey(command.name()); });
  return found == commands.end() ? nullptr : &*found;
}

const wire::Command* FindInPlugin(const PluginInfo& plugin, const std::string& key) {
  if (const wire::Command* command = FindByKey(plugin.commands, key)) return command;
  for (const auto& [alias, name] : plugin.description.command_aliases()) {
    if (CommandKey(alias) == key) return FindByKey(plugin.commands, CommandKey(name));
  }
  return nullptr;
}

}  // namespace

std::optional<CommandLine> ParseCommandLine(string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (!absl::ConsumePrefix(&text, "/")) return std::nullopt;
  const auto [name, args] = SplitWord(text);
  if (name.empty() || absl::StrContains(name, '/')) return std::nullopt;
  return CommandLine{FoldCase(name), std::string(args)};
}

std::optional<PluginCommand> FindPluginCommand(const PluginList& plugins, const CommandLine& line) {
  for (const auto& plugin : plugins) {
    const auto info = plugin->info();
    const wire::Command* command = FindInPlugin(*info, line.name);
    if (command == nullptr) continue;

    // The plugin gets the name as it spelled it, since it compares it with its own.
    std::string name = command->name();
    string_view args = line.args;
    while (true) {
      const auto [word, rest] = SplitWord(args);
      command = word.empty() ? nullptr : FindByKey(command->subcommands(), FoldCase(word));
      if (command == nullptr) break;
      absl::StrAppend(&name, " ", BareName(command->name()));
      args = rest;
    }
    PluginCommand found{.plugin = plugin};
    found.request.set_name(name);
    found.request.set_args(std::string(args));
    return found;
  }
  return std::nullopt;
}

void AddPluginCommands(const PluginList& plugins, std::vector<wire::Command>& commands) {
  std::set<std::string> taken;
  for (const wire::Command& command : commands) taken.insert(CommandKey(command.name()));
  for (const auto& plugin : plugins) {
    const auto info = plugin->info();
    const auto add = [&](wire::Command command, string_view name) {
      if (!taken.insert(CommandKey(name)).second) return;
      command.set_name(std::string(BareName(name)));
      // Only a plugin that hosts extensions may name another owner than itself.
      if (!info->Has("agent") || command.extension_name().empty()) {
        command.set_extension_name(info->name);
      }
      commands.push_back(std::move(command));
    };
    for (const wire::Command& command : info->commands) add(command, command.name());
    const auto& aliases = info->description.command_aliases();
    for (const auto& [alias, name] :
         std::map<std::string, std::string>(aliases.begin(), aliases.end())) {
      if (const auto* command = FindByKey(info->commands, CommandKey(name))) add(*command, alias);
    }
  }
}

}  // namespace tau
