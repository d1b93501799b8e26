#include "host/extension.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "broker/parse.h"
#include "coordinator/notices.h"
#include "host/declarations.h"

namespace tau {
namespace {

std::string AgentMethod(string_view name) {
  return absl::StrCat("/", PackageOf(Dialect::kTauPluginV1), ".AgentExtensionService/", name);
}

}  // namespace

Extension::Extension(PluginContext context, std::shared_ptr<PluginProcess> process,
                     const LaunchSpec& spec, std::stop_token stop)
    : context_(std::move(context)),
      process_(std::move(process)),
      event_timeout_(spec.plugin.settings.event_timeout),
      tool_timeout_(spec.plugin.settings.tool_timeout),
      start_{.timeout = spec.plugin.settings.start_timeout, .stop = std::move(stop)},
      identity_{.plugin = spec.plugin.file, .own_session = spec.placement.session_id},
      declared_(std::make_shared<const PluginInfo>(PluginInfo{.file = spec.plugin.file})) {}

absl::StatusOr<std::shared_ptr<Extension>> Extension::Identify(const PluginContext& context,
                                                               const LaunchSpec& spec,
                                                               std::stop_token stop) {
  const Patience patience{.timeout = spec.plugin.settings.start_timeout, .stop = stop};
  TAU_ASSIGN_OR_RETURN(const auto process, PluginProcess::Launch(context, spec, patience));
  std::shared_ptr<Extension> extension(new Extension(context, process, spec, stop));
  absl::Status status = extension->ReadName();
  if (status.ok()) status = extension->Read({&Extension::ReadCapabilities}, patience);
  if (!status.ok()) return process->Abandon(status);
  return extension;
}

void Extension::UseDialect(Dialect dialect) {
  dialect_ = dialect;
  dispatch_event_ = ExtensionMethod("DispatchEvent");
  execute_tool_ = ExtensionMethod("ExecuteTool");
  run_command_ = ExtensionMethod("RunCommand");
}

std::string Extension::ExtensionMethod(string_view name) const {
  return absl::StrCat("/", PackageOf(dialect_), ".ExtensionService/", name);
}

template <typename Reply>
absl::StatusOr<Reply> Extension::Ask(const std::string& method, const Patience& patience,
                                     std::string request) {
  auto reply = ParseReply<Reply>(process_->Call(method, std::move(request), patience));
  return absl::IsUnimplemented(reply.status()) ? Reply() : reply;
}

// The version that a plugin announces only hints at the package that it serves.
absl::Status Extension::ReadName() {
  const bool announced_first = process_->protocol() == 1;
  for (const bool first : {announced_first, !announced_first}) {
    UseDialect(first ? Dialect::kProto : Dialect::kTauPluginV1);
    const auto reply = process_->Call(ExtensionMethod("GetMetadata"), "", start_);
    if (absl::IsUnimplemented(reply.status())) continue;
    TAU_ASSIGN_OR_RETURN(const auto metadata, ParseReply<wire::GetMetadataResponse>(reply));
    if (metadata.name().empty()) return absl::OkStatus();
    identity_.plugin = metadata.name();
    return CheckPluginName(metadata.name());
  }
  return absl::FailedPreconditionError(
      "it serves no ExtensionService. Register it under the key \"extension\" of the plugin map");
}

absl::Status Extension::Initialize(std::weak_ptr<CallsInFlight> calls,
                                   const std::vector<std::string>& previous_guards,
                                   std::function<void()> on_change) {
  on_change_ = std::move(on_change);
  const std::weak_ptr<Extension> weak = weak_from_this();
  const auto may_show_views = [weak] {
    const auto self = weak.lock();
    return self && self->declared()->Has("views");
  };
  const auto refresh = [weak] {
    const auto self = weak.lock();
    if (!self || !self->refreshable_) return absl::OkStatus();
    return self->ReadAll(self->RefreshPatience({}));
  };
  host_ = std::make_shared<HostService>(
      context_, HostService::Client{identity_, process_->serial(), process_->log(),
                                    std::move(calls), may_show_views, refresh});
  start_.excused = [host = host_] { return host->TimeWithUser(); };
  TAU_RETURN_IF_ERROR(process_->OfferHostService(host_));

  wire::InitRequest init;
  init.set_host_broker_id(Broker::kServiceId);
  init.set_plugin_name(identity_.plugin);
  TAU_RETURN_IF_ERROR(
      Ask<wire::InitResponse>(ExtensionMethod("Init"), start_, init.SerializeAsString()).status());

  const bool agent = declared()->Has("agent");
  handles_events_ = agent;
  runs_tools_ = agent;
  if (agent && !identity_.own_session.empty()) TAU_RETURN_IF_ERROR(Attach(previous_guards));
  refreshable_ = true;
  return agent ? ReadAll(start_) : Read({&Extension::ReadMetadata, &Extension::ReadTools}, start_);
}

absl::Status Extension::Attach(const std::vector<std::string>& previous_guards) {
  wire::AttachRequest request;
  TAU_ASSIGN_OR_RETURN(*request.mutable_session(),
                       context_.services.GetSession(identity_, identity_.own_session));
  request.mutable_previous_guards()->Add(previous_guards.begin(), previous_guards.end());
  TAU_ASSIGN_OR_RETURN(const auto reply, Ask<wire::AttachResponse>(AgentMethod("Attach"), start_,
                                                                   request.SerializeAsString()));
  host_->Report(identity_, reply.diagnostics());
  for (const wire::Diagnostic& diagnostic : reply.diagnostics()) {
    if (diagnostic.severity() == "error") incomplete_ = true;
  }
  return absl::OkStatus();
}

absl::Status Extension::Reload(std::vector<api::Notice>& notices) {
  TAU_ASSIGN_OR_RETURN(const auto reply,
                       Ask<wire::ReloadResponse>(ExtensionMethod("Reload"), start_));
  for (int i = 0; i < std::min(reply.diagnostics_size(), HostService::kNoticeBurst); ++i) {
    notices.push_back(NoticeOf(identity_.plugin, reply.diagnostics(i)));
  }
  const std::scoped_lock lock(mu_);
  if (reply.commands().empty()) return absl::OkStatus();
  PluginInfo info = *declared_;
  TAU_RETURN_IF_ERROR(SetCommands(info, reply.commands()));
  declared_ = std::make_shared<const PluginInfo>(std::move(info));
  return absl::OkStatus();
}

void Extension::RefreshAfterCommand(std::stop_token stop) {
  const TaskGroup::Ticket ticket = context_.tasks->Enter();
  if (!ticket || process_->lost()) return;
  const Patience patience = RefreshPatience(std::move(stop));
  const absl::Status status =
      declared()->Has("agent") ? ReadAll(patience) : Read({&Extension::ReadTools}, patience);
  if (status.ok() || absl::IsCancelled(status)) return;
  process_->log()->Write(LogLevel::kWarn,
                         absl::StrCat("its tools stay as they were, since ", status.message()));
}

Patience Extension::RefreshPatience(std::stop_token stop) const {
  return {.timeout = event_timeout_, .stop = std::move(stop), .excused = start_.excused};
}

absl::Status Extension::ReadCapabilities(PluginInfo& info, const Patience& patience) {
  TAU_ASSIGN_OR_RETURN(const auto reply, Ask<wire::GetCapabilitiesResponse>(
                                             ExtensionMethod("GetCapabilities"), patience));
  info.name = identity_.plugin;
  return SetCapabilities(info, reply.capabilities());
}

absl::Status Extension::ReadMetadata(PluginInfo& info, const Patience& patience) {
  TAU_ASSIGN_OR_RETURN(const auto reply,
                       Ask<wire::GetMetadataResponse>(ExtensionMethod("GetMetadata"), patience));
  TAU_RETURN_IF_ERROR(SetDocs(info, reply.docs()));
  return SetCommands(info, reply.commands());
}

absl::Status Extension::ReadTools(PluginInfo& info, const Patience& patience) {
  if (!info.Has("tools")) return SetTools(info, {});
  TAU_ASSIGN_OR_RETURN(const auto reply,
                       Ask<wire::GetToolsResponse>(ExtensionMethod("GetTools"), patience));
  return SetTools(info, reply.tools());
}

absl::Status Extension::ReadDescription(PluginInfo& info, const Patience& patience) {
  if (!info.Has("agent")) return absl::OkStatus();
  TAU_ASSIGN_OR_RETURN(info.description,
                       Ask<wire::DescribeResponse>(AgentMethod("Describe"), patience));
  return absl::OkStatus();
}

absl::Status Extension::ReadAll(const Patience& patience) {
  return Read({&Extension::ReadCapabilities, &Extension::ReadMetadata, &Extension::ReadTools,
               &Extension::ReadDescription},
              patience);
}

absl::Status Extension::Read(std::initializer_list<Reader> readers, const Patience& patience) {
  std::unique_lock lock(mu_);
  const int number = ++reads_begun_;
  PluginInfo info = *declared_;
  lock.unlock();
  for (const Reader reader : readers) TAU_RETURN_IF_ERROR((this->*reader)(info, patience));

  lock.lock();
  if (number < read_published_) return absl::OkStatus();
  read_published_ = number;
  if (SameDeclarations(info, *declared_)) return absl::OkStatus();
  declared_ = std::make_shared<const PluginInfo>(std::move(info));
  lock.unlock();
  if (on_change_) on_change_();
  return absl::OkStatus();
}

std::shared_ptr<const PluginInfo> Extension::declared() const {
  const std::scoped_lock lock(mu_);
  return declared_;
}

Extension::Route Extension::RouteOf(CallKind kind) const {
  static const std::string kHandleEvent = AgentMethod("HandleEvent");
  static const std::string kRunTool = AgentMethod("RunTool");
  static const std::string kRender = AgentMethod("Render");
  static const std::string kHandleUiInput = AgentMethod("HandleUiInput");
  switch (kind) {
    case CallKind::kHook:
    case CallKind::kEvent:
      return handles_events_ ? Route{kHandleEvent, true} : Route{dispatch_event_, false};
    case CallKind::kTool:
      return runs_tools_ ? Route{kRunTool, true} : Route{execute_tool_, false};
    case CallKind::kRender:
      return {kRender, true};
    case CallKind::kUiInput:
      return {kHandleUiInput, true};
    case CallKind::kCommand:
      break;
  }
  return {run_command_, false};
}

bool Extension::FallBack(CallKind kind) {
  if (kind == CallKind::kHook || kind == CallKind::kEvent) handles_events_ = false;
  if (kind == CallKind::kTool) runs_tools_ = false;
  return !RouteOf(kind).agent;
}

}  // namespace tau
