#include "broker/host_service.h"

#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "coordinator/notices.h"

namespace tau {
namespace {

// The sessions in which a dialog may hold a call up.
std::set<std::string> SessionsAsked(const Caller& caller, const wire::AskRequest& request) {
  if (!caller.own_session.empty()) return {caller.own_session};
  std::set<std::string> sessions;
  if (!request.session_id().empty()) sessions.insert(request.session_id());
  for (const Caller::Serving& call : caller.serving) sessions.insert(call.session_id);
  return sessions;
}

}  // namespace

absl::Status HostService::Notify(const Caller& caller, api::Notice notice) {
  if (!notices_.Admit()) {
    return absl::ResourceExhaustedError("too many notifications; send at most 10 a second");
  }
  context_.services.Notify(caller, std::move(notice));
  return absl::OkStatus();
}

void HostService::Report(const Caller& caller,
                         const google::protobuf::RepeatedPtrField<wire::Diagnostic>& diagnostics) {
  for (const wire::Diagnostic& diagnostic : diagnostics) {
    if (!Notify(caller, NoticeOf(caller.plugin, diagnostic)).ok()) return;
  }
}

absl::Duration HostService::TimeWithUser() const {
  const std::scoped_lock lock(mu_);
  return open_dialogs_ == 0 ? time_with_user_
                            : time_with_user_ + (absl::Now() - dialogs_changed_at_);
}

void HostService::CountDialog(int change) {
  const std::scoped_lock lock(mu_);
  const absl::Time now = absl::Now();
  if (open_dialogs_ > 0) time_with_user_ += now - dialogs_changed_at_;
  dialogs_changed_at_ = now;
  open_dialogs_ += change;
}

absl::StatusOr<wire::GetConfigResponse> HostService::GetConfig(
    const Origin& origin, const wire::GetConfigRequest& request) {
  auto value = context_.state.Get(origin.caller.plugin, request.key());
  if (!value) value = context_.config.Get()->PluginValue(origin.caller.plugin, request.key());
  wire::GetConfigResponse response;
  response.set_found(value.has_value());
  response.set_value(std::move(value).value_or(""));
  return response;
}

absl::Status HostService::SetConfig(const Origin& origin, const wire::SetConfigRequest& request) {
  const std::scoped_lock lock(set_config_mu_);
  return context_.state.Set(origin.caller.plugin, request.key(), request.value());
}

absl::StatusOr<wire::GetSessionStateResponse> HostService::GetSessionState(
    const Origin& origin, const wire::GetSessionStateRequest& request) {
  auto state = context_.services.GetSessionState(origin.caller, request.session_id());
  wire::GetSessionStateResponse response;
  response.set_found(state.has_value());
  response.set_state_json(std::move(state).value_or(""));
  return response;
}

absl::StatusOr<wire::GetAvailableModelsResponse> HostService::GetAvailableModels(
    const Origin& origin, const wire::GetAvailableModelsRequest& /*request*/) {
  wire::GetAvailableModelsResponse response;
  for (std::string& model : context_.services.GetAvailableModels(origin.caller)) {
    response.add_models(std::move(model));
  }
  return response;
}

absl::Status HostService::ShowNotification(const Origin& origin,
                                           const wire::NotifyRequest& request) {
  wire::Diagnostic diagnostic;
  diagnostic.set_severity(request.level());
  diagnostic.set_message(request.message());
  api::Notice notice = NoticeOf(origin.caller.plugin, diagnostic);
  notice.set_diagnostic(false);
  return Notify(origin.caller, std::move(notice));
}

absl::Status HostService::WriteLog(const Origin& /*origin*/, const wire::LogRequest& request) {
  if (!client_.log->Admit()) return absl::OkStatus();
  const wire::LogEntry& entry = request.entry();
  std::string line = entry.message();
  for (const auto& [key, value] :
       std::map<std::string, std::string>(entry.fields().begin(), entry.fields().end())) {
    absl::StrAppend(&line, " ", key, "=", value);
  }
  client_.log->Write(ParseLogLevel(entry.level()), line);
  return absl::OkStatus();
}

absl::StatusOr<wire::ConfirmResponse> HostService::Confirm(const Origin& origin,
                                                           const wire::ConfirmRequest& request) {
  wire::AskRequest ask;
  ask.mutable_question()->set_kind(wire::Question::KIND_CONFIRM);
  ask.mutable_question()->set_title(request.title());
  ask.mutable_question()->set_description(request.description());
  TAU_ASSIGN_OR_RETURN(const wire::AskResponse answer, Ask(origin, ask));
  wire::ConfirmResponse response;
  response.set_confirmed(answer.confirmed());
  response.set_canceled(answer.canceled());
  return response;
}

absl::StatusOr<wire::InputResponse> HostService::Input(const Origin& origin,
                                                       const wire::InputRequest& request) {
  wire::AskRequest ask;
  ask.mutable_question()->set_kind(wire::Question::KIND_INPUT);
  ask.mutable_question()->set_title(request.title());
  ask.mutable_question()->set_placeholder(request.placeholder());
  TAU_ASSIGN_OR_RETURN(const wire::AskResponse answer, Ask(origin, ask));
  wire::InputResponse response;
  response.set_value(answer.value());
  response.set_canceled(answer.canceled());
  return response;
}

absl::Status HostService::RenderView(const Origin& origin, const wire::RenderViewRequest& request) {
  if (!client_.may_show_views()) {
    return absl::FailedPreconditionError("declare the capability `views` to show a view");
  }
  if (request.view().id().empty()) return absl::InvalidArgumentError("the view needs an id");
  wire::View view = request.view();
  TAU_RETURN_IF_ERROR(AdoptView(view, origin.dialect));
  auto show = [this, caller = origin.caller, view = std::move(view)]() mutable {
    return context_.services.RenderView(caller, std::move(view));
  };
  return ui_.Submit(
      {.kind = UiGate::Kind::kView, .key = request.view().id(), .apply = std::move(show)},
      context_.config.Get()->host.max_views_per_plugin);
}

absl::Status HostService::CloseView(const Origin& origin, const wire::CloseViewRequest& request) {
  const auto close = [&] {
    context_.services.CloseView(origin.caller, request.view_id());
    return absl::OkStatus();
  };
  return ui_.Submit(
      {.kind = UiGate::Kind::kView, .key = request.view_id(), .removal = true, .apply = close}, 0);
}

absl::Status HostService::Refresh(const Origin& /*origin*/,
                                  const wire::RefreshRequest& /*request*/) {
  return client_.refresh();
}

absl::StatusOr<wire::SessionContext> HostService::GetSession(
    const Origin& origin, const wire::GetSessionRequest& request) {
  return context_.services.GetSession(origin.caller, request.session_id());
}

absl::Status HostService::SendMessage(const Origin& origin,
                                      const wire::SendMessageRequest& request) {
  return context_.services.SendMessage(origin.caller, request);
}

absl::Status HostService::AppendEntry(const Origin& origin,
                                      const wire::AppendEntryRequest& request) {
  return context_.services.AppendEntry(origin.caller, request);
}

absl::StatusOr<wire::AskResponse> HostService::Ask(const Origin& origin,
                                                   const wire::AskRequest& request) {
  std::vector<std::shared_ptr<const void>> pauses;
  if (const auto calls = client_.calls.lock()) {
    for (const std::string& session : SessionsAsked(origin.caller, request)) {
      pauses.push_back(calls->PauseTimers(session));
    }
  }
  CountDialog(+1);
  wire::AskResponse answer = context_.services.Ask(origin.caller, request, origin.stop);
  CountDialog(-1);
  return answer;
}

absl::Status HostService::ReportProgress(const Origin& origin,
                                         const wire::ReportProgressRequest& request) {
  return context_.services.ReportProgress(origin.caller, request);
}

absl::Status HostService::ReportDiagnostic(const Origin& origin,
                                           const wire::ReportDiagnosticRequest& request) {
  Caller caller = origin.caller;
  if (!request.session_id().empty()) caller.serving = {{.session_id = request.session_id()}};
  return Notify(caller, NoticeOf(caller.plugin, request.diagnostic()));
}

absl::Status HostService::SetSurface(const Origin& origin, const wire::SetSurfaceRequest& request) {
  auto set = [this, caller = origin.caller, request] {
    return context_.services.SetSurface(caller, request);
  };
  return ui_.Submit({.kind = UiGate::Kind::kSurface,
                     .key = request.surface().key(),
                     .removal = request.remove(),
                     .apply = std::move(set)},
                    kMaxSurfaces);
}

absl::Status HostService::SetKeyboard(const Origin& origin,
                                      const wire::SetKeyboardRequest& request) {
  auto set = [this, caller = origin.caller, request] {
    return context_.services.SetKeyboard(caller, request);
  };
  return ui_.Submit({.kind = UiGate::Kind::kKeyboard, .apply = std::move(set)}, 1);
}

}  // namespace tau
