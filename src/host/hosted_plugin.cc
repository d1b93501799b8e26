#include "host/hosted_plugin.h"

#include <utility>

#include "broker/parse.h"

namespace tau {
namespace {

RpcBody ToolBody(const wire::RunToolRequest& request) {
  wire::RunToolRequest extra;
  extra.set_call_id(request.call_id());
  // Protobuf writes fields in the order of their numbers, so the call id is at the end.
  RpcBody body = RpcBody::Of(request.SerializeAsString());
  body.tail = body.head.substr(body.head.size() - extra.ByteSizeLong());
  body.head.remove_suffix(body.tail.size());
  return body;
}

}  // namespace

HostedPlugin::HostedPlugin(std::shared_ptr<CallRouter> router, const std::string& file)
    : router_(std::move(router)),
      info_(std::make_shared<const PluginInfo>(PluginInfo{.file = file, .name = file})) {}

void HostedPlugin::Update(std::shared_ptr<const PluginInfo> info, const PluginSettings& settings) {
  router_->SetEventTimeout(settings.event_timeout);
  const std::scoped_lock lock(mu_);
  info_ = std::move(info);
  timeouts_ = {.event = settings.event_timeout, .tool = settings.tool_timeout};
}

std::shared_ptr<const PluginInfo> HostedPlugin::info() const {
  const std::scoped_lock lock(mu_);
  return info_;
}

HostedPlugin::Timeouts HostedPlugin::timeouts() const {
  const std::scoped_lock lock(mu_);
  return timeouts_;
}

void HostedPlugin::Hook(std::shared_ptr<const EncodedEvent> event, CallContext context,
                        HookDone done) {
  router_->Call(
      {CallKind::kHook, std::move(context), PluginRequest::BodyOf(event), timeouts().event},
      [done = std::move(done)](const PluginAnswer& answer) {
        done(ParseReply<wire::HandleEventResponse>(answer.bytes));
      });
}

void HostedPlugin::Post(std::shared_ptr<const EncodedEvent> event) {
  if (info()->Wants(event->name)) router_->Post(std::move(event));
}

void HostedPlugin::PostDelta(const std::string& session_id, string_view event, string_view text,
                             bool first) {
  if (info()->Wants(event)) router_->PostDelta(session_id, event, text, first);
}

absl::StatusOr<wire::RunToolResponse> HostedPlugin::RunTool(const wire::RunToolRequest& request,
                                                            const CallContext& context) {
  const PluginAnswer answer =
      router_->CallAndWait({CallKind::kTool, context, ToolBody(request), timeouts().tool});
  if (answer.bytes.ok() || !answer.from) return ParseReply<wire::RunToolResponse>(answer.bytes);
  wire::RunToolResponse failure;
  failure.set_content(std::string(answer.bytes.status().message()));
  failure.set_is_error(true);
  failure.set_no_result(true);
  return failure;
}

absl::StatusOr<wire::RunCommandResponse> HostedPlugin::RunCommand(
    const wire::RunCommandRequest& request, const CallContext& context) {
  const PluginAnswer answer =
      router_->CallAndWait({CallKind::kCommand, context, RpcBody::Of(request.SerializeAsString()),
                            absl::InfiniteDuration()});
  if (!answer.from) return answer.bytes.status();
  Extension& extension = *answer.from;
  extension.RefreshAfterCommand(context.stop);

  TAU_ASSIGN_OR_RETURN(auto reply, ParseReply<wire::RunCommandResponse>(answer.bytes));
  if (!extension.declared()->Has("views")) reply.clear_view();
  if (reply.has_view()) TAU_RETURN_IF_ERROR(AdoptView(*reply.mutable_view(), extension.dialect()));
  return reply;
}

template <typename Reply>
absl::StatusOr<Reply> HostedPlugin::CallOptional(CallKind kind, std::string request,
                                                 const CallContext& context) {
  const PluginAnswer answer =
      router_->CallAndWait({kind, context, RpcBody::Of(std::move(request)), timeouts().event});
  if (absl::IsUnimplemented(answer.bytes.status())) return Reply();
  return ParseReply<Reply>(answer.bytes);
}

absl::StatusOr<wire::RenderResponse> HostedPlugin::Render(const wire::RenderRequest& request,
                                                          const CallContext& context) {
  return CallOptional<wire::RenderResponse>(CallKind::kRender, request.SerializeAsString(),
                                            context);
}

absl::StatusOr<wire::UiInputResponse> HostedPlugin::HandleUiInput(const wire::UiInput& input,
                                                                  const CallContext& context) {
  return CallOptional<wire::UiInputResponse>(CallKind::kUiInput, input.SerializeAsString(),
                                             context);
}

}  // namespace tau
