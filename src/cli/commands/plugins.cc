#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/author/author.h"
#include "cli/commands/commands.h"
#include "render/layout.h"

namespace tau::cli {
namespace {

using render::Line;

Line StateCell(const std::string& state) {
  return Line(state, state == "ready"      ? render::kSuccess
                     : state == "failed"   ? render::kError
                     : state == "disabled" ? render::kMuted
                                           : render::kWarn);
}

Line NumberCell(int number) { return Line(number == 0 ? "-" : absl::StrCat(number)); }

void PrintPluginTable(const Context& context,
                      const google::protobuf::RepeatedPtrField<api::Plugin>& plugins) {
  if (plugins.empty()) {
    return context.err.Print(
        "No compiled plugins. Copy one into the plugins folder (see `tauctl status`), then run "
        "`tauctl reload`.");
  }
  render::Table table{.header = {Line("NAME"), Line("STATE"), Line("PID"), Line("PROTOCOL"),
                                 Line("RESTARTS"), Line("FILE"), Line("CAPABILITIES")}};
  for (const api::Plugin& plugin : plugins) {
    table.rows.push_back({Line(plugin.name(), render::kInfo), StateCell(plugin.state()),
                          NumberCell(plugin.pid()), NumberCell(plugin.protocol()),
                          Line(absl::StrCat(plugin.restarts())), Line(plugin.file()),
                          Line(absl::StrJoin(plugin.capabilities(), ", "))});
  }
  context.out.Print(table);
}

absl::Status ShowPlugins(const Context& context) {
  TAU_ASSIGN_OR_RETURN(const api::ListPluginsResponse reply, context.Call(rpc::kListPlugins));
  if (context.json) {
    context.out.PrintJson(ToJson(reply.plugins()));
    return absl::OkStatus();
  }
  PrintPluginTable(context, reply.plugins());
  for (const api::Plugin& plugin : reply.plugins()) {
    if (plugin.error().empty()) continue;
    context.out.Write("\n");
    context.out.Print(Prefix(render::TextLines(plugin.error()),
                             Line(plugin.file() + ": ", Bold(render::kError)), Line("  ")));
  }
  return absl::OkStatus();
}

absl::Status ReloadPlugins(const Context& context) {
  api::ReloadRequest request;
  *request.mutable_client() = context.Where();
  TAU_ASSIGN_OR_RETURN(const api::ReloadResponse reply, context.Call(rpc::kReload, request));
  if (context.json) {
    context.out.PrintJson(ToJson(reply));
  } else {
    PrintPluginTable(context, reply.plugins());
  }
  context.PrintNotices(reply.notices());
  return reply.failed() ? AlreadyReported() : absl::OkStatus();
}

void AddManageCommand(Command plugin, const std::string& verb, const std::string& summary,
                      api::ManagePluginRequest::Action action) {
  Command command = plugin.Add(verb, summary);
  auto& request = command.Keep<api::ManagePluginRequest>();
  request.set_action(action);
  command.Argument("NAME", *request.mutable_plugin(), "The plugin's name, or its file's")
      .Run([&](const Context& context) -> absl::Status {
        TAU_ASSIGN_OR_RETURN(const auto reply, context.Call(rpc::kManagePlugin, request));
        context.PrintResult(ToJson(reply), reply.summary());
        const bool starts = request.action() == api::ManagePluginRequest::ACTION_ENABLE ||
                            request.action() == api::ManagePluginRequest::ACTION_RESTART;
        return starts && !reply.plugin().error().empty() && reply.plugin().state() != "ready"
                   ? absl::FailedPreconditionError(reply.plugin().error())
                   : absl::OkStatus();
      });
}

absl::Status CheckPluginFile(const Context& context, const std::string& path) {
  api::CheckPluginRequest request;
  *request.mutable_client() = context.Where();
  TAU_ASSIGN_OR_RETURN(*request.mutable_path(), ExistingPath(path, context.environment));
  TAU_ASSIGN_OR_RETURN(const api::Report report, context.Call(rpc::kCheckPlugin, request));
  return context.PrintReport(report);
}

}  // namespace

void AddPluginCommands(Command root) {
  root.Add("plugins", "List the plugins, in load order").Run(ShowPlugins);
  root.Add("reload", "Read the config again, and replace every plugin's process")
      .Footer("Running turns go on. Exits with 1 if the config or a plugin did not load.")
      .Run(ReloadPlugins);

  using Manage = api::ManagePluginRequest;
  Command plugin = root.Add("plugin", "Write, test, install and manage plugins");
  AddNewCommand(plugin);
  AddInstallCommand(plugin);
  AddRemoveCommand(plugin);
  AddManageCommand(plugin, "disable", "Stop a plugin and lift its blocks, until it is enabled",
                   Manage::ACTION_DISABLE);
  AddManageCommand(plugin, "enable", "Start a plugin that was disabled", Manage::ACTION_ENABLE);
  AddManageCommand(plugin, "restart", "Replace one plugin's process", Manage::ACTION_RESTART);
  AddManageCommand(plugin, "pin", "Record a plugin's SHA-256, and refuse any other bytes",
                   Manage::ACTION_PIN);

  Command check = plugin.Add("check", "Start a plugin alone, and try each part of the contract");
  auto& path = check.Keep<std::string>();
  check.Argument("PATH", path, "A plugin's executable, or a Python extension's file or folder")
      .Run([&](const Context& context) { return CheckPluginFile(context, path); });
  AddEmitCommand(plugin);
}

}  // namespace tau::cli
