#include "tau/sdk/host.h"

#include "dialect.h"
#include "host_link.h"
#include "tau/plugin/v1/host.pb.h"

namespace tau::sdk {
namespace {

template <typename Response>
Response Ask(const HostLink& link, const std::string& method,
             const google::protobuf::MessageLite& request,
             HostLink::Wait wait = HostLink::Wait::kBriefly) {
  Response response;
  link.Call(method, request, response, wait);
  return response;
}

const char* LevelName(Level level) {
  constexpr const char* kNames[] = {"debug", "info", "warn", "error"};
  return kNames[static_cast<int>(level)];
}

}  // namespace

HostLink& Host::Link() const {
  if (!link_) throw HostError("there is no host: this Host was made for a test");
  return *link_;
}

bool Host::Cancelled() const { return link_ && link_->Cancelled(); }

std::optional<std::string> Host::GetConfig(const std::string& key) const {
  v1::GetConfigRequest request;
  request.set_plugin_name(Link().plugin_name());
  request.set_key(key);
  const auto response = Ask<v1::GetConfigResponse>(Link(), "GetConfig", request);
  return response.found() ? std::optional(response.value()) : std::nullopt;
}

void Host::SetConfig(const std::string& key, const std::string& value) const {
  v1::SetConfigRequest request;
  request.set_plugin_name(Link().plugin_name());
  request.set_key(key);
  request.set_value(value);
  Ask<v1::SetConfigResponse>(Link(), "SetConfig", request);
}

std::optional<std::string> Host::GetSessionState(const std::string& session_id) const {
  v1::GetSessionStateRequest request;
  request.set_session_id(session_id);
  const auto response = Ask<v1::GetSessionStateResponse>(Link(), "GetSessionState", request);
  return response.found() ? std::optional(response.state_json()) : std::nullopt;
}

std::vector<std::string> Host::GetAvailableModels() const {
  const auto response = Ask<v1::GetAvailableModelsResponse>(Link(), "GetAvailableModels",
                                                            v1::GetAvailableModelsRequest());
  return {response.models().begin(), response.models().end()};
}

void Host::Notify(Level level, const std::string& message) const {
  v1::NotifyRequest request;
  request.set_level(LevelName(level));
  request.set_message(message);
  Ask<v1::NotifyResponse>(Link(), "Notify", request);
}

void Host::Log(Level level, const std::string& message,
               const std::map<std::string, std::string>& fields) const {
  v1::LogRequest request;
  request.mutable_entry()->set_level(LevelName(level));
  request.mutable_entry()->set_message(message);
  request.mutable_entry()->mutable_fields()->insert(fields.begin(), fields.end());
  Ask<v1::LogResponse>(Link(), "Log", request);
}

Answer Host::Confirm(const std::string& title, const std::string& description) const {
  v1::ConfirmRequest request;
  request.set_title(title);
  request.set_description(description);
  const auto response =
      Ask<v1::ConfirmResponse>(Link(), "Confirm", request, HostLink::Wait::kForUser);
  if (response.canceled()) return Answer::kCancelled;
  return response.confirmed() ? Answer::kYes : Answer::kNo;
}

std::optional<std::string> Host::Input(const std::string& title,
                                       const std::string& placeholder) const {
  v1::InputRequest request;
  request.set_title(title);
  request.set_placeholder(placeholder);
  const auto response = Ask<v1::InputResponse>(Link(), "Input", request, HostLink::Wait::kForUser);
  return response.canceled() ? std::nullopt : std::optional(response.value());
}

void Host::RenderView(const View& view) const {
  v1::RenderViewRequest request;
  request.set_plugin_name(Link().plugin_name());
  *request.mutable_view() = InProtocol1(view);
  Ask<v1::RenderViewResponse>(Link(), "RenderView", request);
}

void Host::CloseView(const std::string& id) const {
  v1::CloseViewRequest request;
  request.set_plugin_name(Link().plugin_name());
  request.set_view_id(id);
  Ask<v1::CloseViewResponse>(Link(), "CloseView", request);
}

}  // namespace tau::sdk
