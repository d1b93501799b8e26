#ifndef TAU_SDK_PLUGIN_H_
#define TAU_SDK_PLUGIN_H_

// Everything that a plugin needs: fill in a Plugin, and pass it to Serve.

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "tau/plugin/v1/extension.pb.h"
#include "tau/sdk/host.h"
#include "tau/sdk/view.h"

namespace tau::sdk {

using Json = nlohmann::json;
using Event = plugin::v1::DispatchEventRequest;
using plugin::v1::Diagnostic;
using plugin::v1::EventResponse;

struct ToolResult {
  std::string content;
  bool is_error = false;
};

struct Tool {
  std::string name;
  std::string description;
  // A JSON Schema of type object. When empty, the tool takes no arguments.
  std::string schema = {};
  std::function<ToolResult(const Host&, const Json& arguments)> run;
};

struct CommandResult {
  std::string output = {};
  std::optional<View> view = {};
};

struct Command {
  // Without the slash. Two words, such as `hello panel`, make a subcommand.
  std::string name;
  std::string description;
  std::string args_hint = {};
  std::function<CommandResult(const Host&, const std::string& args)> run;
};

using EventHandler = std::function<EventResponse(const Host&, const Event&)>;

// What a plugin offers. Handlers run on several threads at once. An exception fails that one call,
// with its message, and the plugin carries on. Only `on_init` may change this while it is served,
// and only its tools and commands.
struct Plugin {
  // These call a handler as the host does, and so serve unit tests too. An unknown tool or command
  // throws std::invalid_argument.
  ToolResult RunTool(const Host& host, const std::string& tool, const Json& arguments) const;
  CommandResult RunCommand(const Host& host, const std::string& command,
                           const std::string& args) const;
  EventResponse Dispatch(const Host& host, const Event& event) const;

  std::string name;
  // Markdown, for the `docs` tool.
  std::string docs = {};
  std::vector<Tool> tools = {};
  std::vector<Command> commands = {};
  // By event name. The plugin is sent only these.
  std::map<std::string, EventHandler> events = {};
  // When this plugin fails, what it would have judged is blocked.
  bool guard = false;

  // Runs once the host can be called, before any other handler.
  std::function<void(const Host&)> on_init = {};
  // Runs after `on_init` in a process that a reload has started. The user sees what it returns.
  std::function<std::vector<Diagnostic>(const Host&)> on_reload = {};
};

// Serves the plugin until the host stops it, and returns the exit status for `main`. Run by hand,
// it says that the program is a plugin and returns 1. What the plugin prints goes to the host's
// log.
int Serve(const Plugin& plugin);

}  // namespace tau::sdk

#endif  // TAU_SDK_PLUGIN_H_
