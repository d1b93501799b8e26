#include "web/bridge.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "web/methods.h"

namespace tau::web {
namespace {

constexpr size_t kMaxCalls = 256;

}  // namespace

bool Bridge::Receive(const std::string& frame) {
  const absl::StatusOr<Json> json = ParseJson(frame);
  if (!json.ok() || !Member(*json, "id").is_number_unsigned()) return false;
  const auto id = Member(*json, "id").get<uint64_t>();
  const auto call = calls_.find(id);
  if (json->contains("cancel")) {
    if (call != calls_.end()) call->second.cancel();
    return true;
  }
  if (call != calls_.end()) return false;
  if (absl::Status started = Start(id, *json); !started.ok()) Finish(id, std::move(started));
  return true;
}

void Bridge::Disconnect() {
  for (const auto& [id, call] : calls_) {
    if (call.streams) call.cancel();
  }
}

absl::Status Bridge::Start(uint64_t id, const Json& frame) {
  TAU_ASSIGN_OR_RETURN(const Method method, Method::Find(StringMember(frame, "method")));
  TAU_ASSIGN_OR_RETURN(const std::string request,
                       method.EncodeRequest(Member(frame, "request"), client_));
  if (control_.calls() >= kMaxCalls) {
    return absl::ResourceExhaustedError(
        absl::StrCat(kMaxCalls, " calls of web pages are running; close a tab or try again"));
  }
  const auto self = shared_from_this();
  ControlClient::Listener listener{
      .message =
          [self, id, method](const std::string& bytes, Task more) {
            self->Forward(id, method.DecodeResponse(bytes), std::move(more));
          },
      .done = [self, id](const absl::Status& status) { self->Finish(id, status); }};
  calls_[id] = {.streams = method.streams(),
                .cancel = control_.Start(method.path(), request, std::move(listener))};
  return absl::OkStatus();
}

void Bridge::Forward(uint64_t id, const absl::StatusOr<std::string>& message, Task more) {
  if (message.ok()) {
    send_(absl::StrCat(R"({"id":)", id, R"(,"message":)", *message, "}"), std::move(more));
    return;
  }
  Call& call = calls_.at(id);
  call.fault = message.status();
  call.cancel();
  more();
}

void Bridge::Finish(uint64_t id, absl::Status status) {
  if (const auto call = calls_.extract(id); call && !call.mapped().fault.ok()) {
    status = call.mapped().fault;
  }
  send_(DumpJson({{"id", id},
                  {"code", static_cast<int>(status.code())},
                  {"error", std::string(status.message())}}),
        [] {});
}

}  // namespace tau::web
