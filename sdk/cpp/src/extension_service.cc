#include <memory>
#include <utility>

#include "dialect.h"
#include "services.h"

namespace tau::sdk {
namespace {

v1::Command& FindOrAdd(google::protobuf::RepeatedPtrField<v1::Command>& commands,
                       const std::string& name, const Plugin& plugin) {
  for (v1::Command& command : commands) {
    if (command.name() == name) return command;
  }
  v1::Command& command = *commands.Add();
  command.set_name(name);
  command.set_extension_name(plugin.name);
  return command;
}

void ListCommands(const Plugin& plugin, google::protobuf::RepeatedPtrField<v1::Command>& out) {
  for (const Command& command : plugin.commands) {
    const size_t space = command.name.find(' ');
    v1::Command* entry = &FindOrAdd(out, command.name.substr(0, space), plugin);
    if (space != std::string::npos) {
      entry = &FindOrAdd(*entry->mutable_subcommands(), command.name.substr(space + 1), plugin);
    }
    entry->set_description(command.description);
    entry->set_args_hint(command.args_hint);
  }
}

void GetMetadata(const Plugin& plugin, const Host&, const v1::GetMetadataRequest&,
                 v1::GetMetadataResponse& response) {
  response.set_name(plugin.name);
  response.set_docs(plugin.docs);
  ListCommands(plugin, *response.mutable_commands());
}

void GetCapabilities(const Plugin& plugin, const Host&, const v1::GetCapabilitiesRequest&,
                     v1::GetCapabilitiesResponse& response) {
  // The host asks before `on_init` has run, so it is too early to rule any of these out.
  for (const char* capability : {"commands", "tools", "views", "interactive"}) {
    response.add_capabilities(capability);
  }
  if (plugin.guard) response.add_capabilities("guard");
  if (!plugin.events.empty()) response.add_capabilities("events");
  for (const auto& [event, handler] : plugin.events) response.add_capabilities("events:" + event);
}

void GetTools(const Plugin& plugin, const Host&, const v1::GetToolsRequest&,
              v1::GetToolsResponse& response) {
  for (const Tool& tool : plugin.tools) {
    v1::ToolDefinition& definition = *response.add_tools();
    definition.set_name(tool.name);
    definition.set_description(tool.description);
    definition.set_input_schema(tool.schema);
  }
}

void ExecuteTool(const Plugin& plugin, const Host& host, const v1::ExecuteToolRequest& request,
                 v1::ExecuteToolResponse& response) {
  const Json arguments =
      request.arguments().empty() ? Json::object() : Json::parse(request.arguments());
  ToolResult result = plugin.RunTool(host, request.tool_name(), arguments);
  response.set_content(std::move(result.content));
  response.set_is_error(result.is_error);
}

void RunCommand(const Plugin& plugin, const Host& host, const v1::RunCommandRequest& request,
                v1::RunCommandResponse& response) {
  CommandResult result = plugin.RunCommand(host, request.name(), request.args());
  response.set_output(std::move(result.output));
  if (result.view) *response.mutable_view() = InProtocol1(*std::move(result.view));
}

void Reload(const Plugin& plugin, const Host& host, const v1::ReloadRequest&,
            v1::ReloadResponse& response) {
  ListCommands(plugin, *response.mutable_commands());
  if (!plugin.on_reload) return;
  for (const Diagnostic& diagnostic : plugin.on_reload(host)) {
    *response.add_diagnostics() = diagnostic;
  }
}

void DispatchEvent(const Plugin& plugin, const Host& host, const Event& request,
                   v1::DispatchEventResponse& response) {
  *response.mutable_response() = plugin.Dispatch(host, request);
}

}  // namespace

template <typename Request, typename Response>
void ExtensionService::Add(const char* path,
                           void (*handler)(const Plugin&, const Host&, const Request&, Response&)) {
  AddUnary<Request, Response>(path, [this, handler](auto& context, auto& request, auto& response) {
    WithHost(context, [&](const Host& host) { handler(plugin_, host, request, response); });
  });
}

ExtensionService::ExtensionService(const Plugin& plugin, GoPluginService& go_plugin)
    : plugin_(plugin) {
  Add("/proto.ExtensionService/GetMetadata", GetMetadata);
  Add("/proto.ExtensionService/GetCapabilities", GetCapabilities);
  Add("/proto.ExtensionService/GetTools", GetTools);
  Add("/proto.ExtensionService/ExecuteTool", ExecuteTool);
  Add("/proto.ExtensionService/RunCommand", RunCommand);
  Add("/proto.ExtensionService/Reload", Reload);
  Add("/proto.ExtensionService/DispatchEvent", DispatchEvent);
  AddUnary<v1::InitRequest, v1::InitResponse>(
      "/proto.ExtensionService/Init",
      [this, &go_plugin](grpc::ServerContext& context, const v1::InitRequest& request, auto&) {
        HostConnection connection = HostConnection::Dial(
            go_plugin.AwaitOffer(request.host_broker_id()), request.plugin_name());
        {
          const std::lock_guard lock(mu_);
          connection_ = std::move(connection);
        }
        if (plugin_.on_init) WithHost(context, plugin_.on_init);
      });
}

void ExtensionService::WithHost(grpc::ServerContext& context,
                                const std::function<void(const Host&)>& use) {
  std::unique_lock lock(mu_);
  const auto link = std::make_shared<HostLink>(connection_, context);
  lock.unlock();
  const auto end = [](HostLink* ended) { ended->EndServedCall(); };
  const std::unique_ptr<HostLink, decltype(end)> until_return(link.get());
  use(Host(link));
}

}  // namespace tau::sdk
