// How HostService finds, limits and runs the method that a call names.

#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "broker/host_service.h"
#include "broker/parse.h"

namespace tau {
namespace {

constexpr int kMaxBlockingCalls = 64;
constexpr size_t kSmallRequest = size_t{1} << 20;
constexpr size_t kLargeRequest = size_t{16} << 20;

absl::StatusOr<std::string> Serialize(const absl::Status& status) {
  if (!status.ok()) return status;
  return std::string();
}

template <typename Response>
absl::StatusOr<std::string> Serialize(const absl::StatusOr<Response>& response) {
  if (!response.ok()) return response.status();
  return response->SerializeAsString();
}

}  // namespace

struct HostService::Method {
  enum Thread { kLoop, kWorker };

  template <typename Outcome, typename Request>
  Method(Outcome (HostService::*member)(const Origin&, const Request&), Thread runs_on,
         size_t most_bytes = kSmallRequest)
      : run([member](HostService& service, const Origin& origin, const std::string& bytes) {
          Request request;
          if (ParseLeniently(bytes, request)) return Serialize((service.*member)(origin, request));
          return Serialize(absl::InvalidArgumentError(
              "the request is not a valid Protobuf message, or is nested too deeply"));
        }),
        thread(runs_on),
        max_bytes(most_bytes) {}

  std::function<Result<std::string>(HostService&, const Origin&, const std::string&)> run;
  Thread thread;
  size_t max_bytes;
};

const HostService::Method* HostService::FindMethod(string_view service, string_view name) {
  using Self = HostService;
  static const std::map<string_view, Method> kHost = {
      {"GetConfig", {&Self::GetConfig, Method::kWorker}},
      {"SetConfig", {&Self::SetConfig, Method::kWorker, kLargeRequest}},
      {"GetSessionState", {&Self::GetSessionState, Method::kWorker}},
      {"GetAvailableModels", {&Self::GetAvailableModels, Method::kLoop}},
      {"Notify", {&Self::ShowNotification, Method::kLoop}},
      {"Log", {&Self::WriteLog, Method::kLoop}},
      {"Confirm", {&Self::Confirm, Method::kWorker}},
      {"Input", {&Self::Input, Method::kWorker}},
      {"RenderView", {&Self::RenderView, Method::kLoop}},
      {"CloseView", {&Self::CloseView, Method::kLoop}},
  };
  static const std::map<string_view, Method> kAgent = {
      {"Refresh", {&Self::Refresh, Method::kWorker}},
      {"GetSession", {&Self::GetSession, Method::kWorker}},
      {"SendMessage", {&Self::SendMessage, Method::kWorker, kLargeRequest}},
      {"AppendEntry", {&Self::AppendEntry, Method::kWorker, kLargeRequest}},
      {"Ask", {&Self::Ask, Method::kWorker}},
      {"ReportProgress", {&Self::ReportProgress, Method::kLoop}},
      {"ReportDiagnostic", {&Self::ReportDiagnostic, Method::kLoop}},
      {"SetSurface", {&Self::SetSurface, Method::kLoop}},
      {"SetKeyboard", {&Self::SetKeyboard, Method::kLoop}},
  };
  if (service != "HostService" && service != "AgentHostService") return nullptr;
  const auto& methods = service == "HostService" ? kHost : kAgent;
  const auto found = methods.find(name);
  return found == methods.end() ? nullptr : &found->second;
}

void HostService::Handle(std::shared_ptr<IncomingCall> call) {
  const TaskGroup::Ticket ticket = context_.tasks->Enter();
  if (!ticket) return call->Reply(absl::UnavailableError("taud is stopping"));

  string_view path = call->method();
  const bool old = absl::ConsumePrefix(&path, absl::StrCat("/", PackageOf(Dialect::kProto), "."));
  if (!old) absl::ConsumePrefix(&path, absl::StrCat("/", PackageOf(Dialect::kTauPluginV1), "."));
  const std::pair<string_view, string_view> names = absl::StrSplit(path, absl::MaxSplits('/', 1));
  const Method* method = FindMethod(names.first, names.second);
  if (method == nullptr) {
    return call->Reply(absl::UnimplementedError(absl::StrCat("taud has no ", call->method())));
  }
  if (call->request().size() > method->max_bytes) {
    return call->Reply(absl::ResourceExhaustedError(absl::StrCat(
        "the request is over the limit of ", method->max_bytes >> 20, " MiB for ", names.second)));
  }

  Origin origin{client_.identity, old ? Dialect::kProto : Dialect::kTauPluginV1, call->stop()};
  if (const auto calls = client_.calls.lock()) {
    origin.caller.serving = calls->Serving(client_.process, call->Metadata(kCallIdKey));
  }
  if (method->thread == Method::kLoop) {
    return call->Reply(method->run(*this, origin, call->request()));
  }
  if (blocking_calls_ >= kMaxBlockingCalls) {
    return call->Reply(absl::ResourceExhaustedError(
        absl::StrCat("a plugin may have at most ", kMaxBlockingCalls, " host calls waiting")));
  }
  ++blocking_calls_;
  context_.tasks->Run([self = shared_from_this(), method, origin, call = std::move(call)] {
    auto reply = method->run(*self, origin, call->request());
    --self->blocking_calls_;
    call->Reply(std::move(reply));
  });
}

}  // namespace tau
