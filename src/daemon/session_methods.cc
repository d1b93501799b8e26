#include "coordinator/chat_json.h"
#include "coordinator/slash_commands.h"
#include "coordinator/ui_input.h"
#include "daemon/control_service.h"

namespace tau {
namespace {

using absl::StatusOr;
using Stop = const std::stop_token&;

void PumpFeed(Feed& feed, const std::string& client_id, IncomingCall& call) {
  while (const Feed::EventPtr event = feed.Next(client_id, call.stop())) {
    if (!call.Write(event->SerializeAsString())) return;
  }
}

void AddStreams(RpcRouter& router, const ControlParts& parts) {
  Sessions& sessions = parts.sessions;
  router.Stream<api::AttachRequest>(
      "Attach", [&](const auto& request, Stop) -> StatusOr<RpcRouter::Pump> {
        TAU_ASSIGN_OR_RETURN(const Sessions::Attachment attachment, sessions.Attach(request));
        return [&sessions, attachment](IncomingCall& call) {
          PumpFeed(attachment.session->feed(), attachment.client_id, call);
          sessions.Dropped(attachment);
        };
      });
  router.Stream<api::WatchRequest>(
      "Watch", [&](const auto&, Stop stop) -> StatusOr<RpcRouter::Pump> {
        TAU_RETURN_IF_ERROR(AwaitPlugins(parts, stop));
        return [&feed = sessions.screens().daemon_feed()](IncomingCall& call) {
          const std::string client_id = feed.Subscribe(api::AttachRequest::FRONTEND_BATCH, true);
          PumpFeed(feed, client_id, call);
          feed.Forget(client_id);
        };
      });
  router.Unary<api::DetachRequest>(
      "Detach", [&](const auto& request, Stop stop) -> StatusOr<api::DetachResponse> {
        TAU_RETURN_IF_ERROR(sessions.Detach(request, stop));
        return api::DetachResponse();
      });
}

void AddOpenSessionMethods(RpcRouter& router, Sessions& sessions) {
  router.Unary<api::SubmitRequest>(
      "Submit", [&](const auto& request, Stop stop) -> StatusOr<api::SubmitResponse> {
        TAU_ASSIGN_OR_RETURN(const SessionPtr session, sessions.Use(request.session_id(), stop));
        return SubmitText(sessions, *session, request, stop);
      });
  router.Unary<api::CancelRequest>(
      "Cancel", [&](const auto& request, Stop) -> StatusOr<api::CancelResponse> {
        if (const SessionPtr session = sessions.Find(request.session_id())) session->Cancel();
        return api::CancelResponse();
      });
  router.Unary<api::CallToolRequest>(
      "CallTool", [&](const auto& request, Stop stop) -> StatusOr<api::Message> {
        TAU_ASSIGN_OR_RETURN(const SessionPtr session, sessions.Use(request.session_id(), stop));
        return session->CallTool(request.tool(), request.arguments(), stop);
      });
  router.Unary<api::AnswerRequest>(
      "Answer", [&](const auto& request, Stop) -> StatusOr<api::AnswerResponse> {
        TAU_RETURN_IF_ERROR(sessions.dialogs().Answer(request.dialog_id(), request.answer()));
        return api::AnswerResponse();
      });
  router.Unary<api::SendUiInputRequest>(
      "SendUiInput", [&](const auto& request, Stop stop) -> StatusOr<wire::UiInputResponse> {
        TAU_ASSIGN_OR_RETURN(const SessionPtr session, sessions.Use(request.session_id(), stop));
        return ForwardUiInput(sessions, *session, request.input(), stop);
      });
}

void AddLists(RpcRouter& router, const ControlParts& parts) {
  router.Unary<api::ListRequest>(
      "ListTools", [&](const auto& request, Stop stop) -> StatusOr<api::ListToolsResponse> {
        TAU_ASSIGN_OR_RETURN(const PluginList plugins,
                             PluginsFor(parts, request.session_id(), stop));
        const auto toolset = parts.sessions.toolsets().For(plugins, nullptr);
        api::ListToolsResponse response;
        response.mutable_tools()->Add(toolset->tools().begin(), toolset->tools().end());
        response.mutable_notices()->Add(toolset->notices().begin(), toolset->notices().end());
        return response;
      });
  router.Unary<api::ListRequest>(
      "ListCommands", [&](const auto& request, Stop stop) -> StatusOr<api::ListCommandsResponse> {
        TAU_ASSIGN_OR_RETURN(const PluginList plugins,
                             PluginsFor(parts, request.session_id(), stop));
        api::ListCommandsResponse response;
        for (wire::Command& command : ListCommands(plugins))
          *response.add_commands() = std::move(command);
        return response;
      });
}

void AddStoredSessionMethods(RpcRouter& router, Sessions& sessions) {
  router.Unary<api::ListSessionsRequest>(
      "ListSessions", [&](const auto&, Stop) -> StatusOr<api::ListSessionsResponse> {
        TAU_ASSIGN_OR_RETURN(const auto stored, sessions.List());
        api::ListSessionsResponse response;
        response.mutable_sessions()->Add(stored.begin(), stored.end());
        return response;
      });
  router.Unary<api::SessionRequest>(
      "GetSession", [&](const auto& request, Stop) { return sessions.Load(request.session_id()); });
  router.Unary<api::SessionRequest>(
      "ExportSession", [&](const auto& request, Stop) -> StatusOr<api::Text> {
        TAU_ASSIGN_OR_RETURN(const auto stored, sessions.Load(request.session_id()));
        return TextOf(ExportSession(stored));
      });
  router.Unary<api::SessionRequest>(
      "DeleteSession", [&](const auto& request, Stop) -> StatusOr<api::DeleteSessionResponse> {
        TAU_RETURN_IF_ERROR(sessions.Delete(request.session_id()));
        return api::DeleteSessionResponse();
      });
  router.Unary<api::GetTraceRequest>("GetTrace", [&](const auto& request, Stop) {
    return sessions.dependencies().store.LoadTrace(request.session_id(), request.turn());
  });
}

}  // namespace

absl::StatusOr<PluginList> PluginsFor(const ControlParts& parts, const std::string& session_id,
                                      const std::stop_token& stop) {
  TAU_RETURN_IF_ERROR(AwaitPlugins(parts, stop));
  if (session_id.empty()) return parts.host.Current();
  TAU_ASSIGN_OR_RETURN(const SessionPtr session, parts.sessions.Use(session_id, stop));
  return session->agent().Plugins();
}

void AddSessionMethods(RpcRouter& router, const ControlParts& parts) {
  AddStreams(router, parts);
  AddOpenSessionMethods(router, parts.sessions);
  AddLists(router, parts);
  AddStoredSessionMethods(router, parts.sessions);
}

}  // namespace tau
