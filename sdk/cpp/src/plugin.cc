#include "tau/sdk/plugin.h"

#include <algorithm>
#include <stdexcept>

namespace tau::sdk {

ToolResult Plugin::RunTool(const Host& host, const std::string& tool, const Json& arguments) const {
  const auto found = std::ranges::find(tools, tool, &Tool::name);
  if (found == tools.end()) throw std::invalid_argument(name + " has no tool " + tool);
  return found->run(host, arguments);
}

CommandResult Plugin::RunCommand(const Host& host, const std::string& command,
                                 const std::string& args) const {
  const auto found = std::ranges::find(commands, command, &Command::name);
  if (found == commands.end()) throw std::invalid_argument(name + " has no command /" + command);
  return found->run(host, args);
}

EventResponse Plugin::Dispatch(const Host& host, const Event& event) const {
  const auto found = events.find(event.event());
  return found == events.end() ? EventResponse() : found->second(host, event);
}

}  // namespace tau::sdk
