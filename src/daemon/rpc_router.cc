#include "daemon/rpc_router.h"

#include "absl/strings/str_cat.h"
#include "base/either_stop.h"
#include "base/sha256.h"

namespace tau {
namespace {

constexpr int kMaxRunningCalls = 2000;

}  // namespace

RpcRouter::RpcRouter(const std::string& service, const std::string& token, Workers& workers)
    : prefix_(absl::StrCat("/", service, "/")), token_hash_(Sha256Hex(token)), workers_(workers) {}

absl::Status RpcRouter::Admit(const IncomingCall& call) {
  // Comparing hashes takes a time that says nothing about the token.
  if (Sha256Hex(call.Metadata("tau-token")) != token_hash_) {
    return absl::UnauthenticatedError("send the file `token` beside the socket as `tau-token`");
  }
  if (!methods_.contains(call.method())) {
    return absl::UnimplementedError(
        "this taud has no such method. Run `tauctl stop`, then try again.");
  }
  const std::scoped_lock lock(mu_);
  if (stop_.stop_requested()) return absl::UnavailableError("taud is stopping");
  if (running_ >= kMaxRunningCalls) {
    return absl::ResourceExhaustedError(
        absl::StrCat("taud is serving ", kMaxRunningCalls, " calls, which is the limit"));
  }
  ++running_;
  return absl::OkStatus();
}

void RpcRouter::Handle(std::shared_ptr<IncomingCall> call) {
  if (absl::Status refusal = Admit(*call); !refusal.ok()) return call->Reply(std::move(refusal));
  workers_.Run([this, call = std::move(call)] { Run(methods_.at(call->method()), *call); });
}

void RpcRouter::Run(const Method& method, IncomingCall& call) {
  const absl::StatusOr<Pump> pump =
      method(call, EitherStop(call.stop(), stop_.get_token()).token());
  {
    const std::scoped_lock lock(mu_);
    --running_;
    handler_returned_.notify_all();
  }
  if (!pump.ok()) {
    call.Reply(stop_.stop_requested() ? absl::UnavailableError("taud is stopping") : pump.status());
  } else if (*pump) {
    (*pump)(call);
    call.EndStream(absl::OkStatus());
  }
}

void RpcRouter::Stop() { stop_.request_stop(); }

void RpcRouter::Drain() {
  std::unique_lock lock(mu_);
  handler_returned_.wait(lock, [&] { return running_ == 0; });
}

}  // namespace tau
