#include "broker/intake.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/log.h"

namespace tau {
namespace {

constexpr size_t kMaxConnections = 16;

}  // namespace

absl::Status Intake::Add(const PluginContext& context, UniqueFd socket) {
  std::erase_if(connections_, [](const auto& relay) { return relay.expired(); });
  if (connections_.size() >= kMaxConnections) {
    return absl::ResourceExhaustedError("the plugin has too many open");
  }
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return ErrnoError("cannot make a socket for it");
  }
  context.rpc.Serve(UniqueFd(ends[0]), weak_from_this());
  auto count = [weak = weak_from_this()](size_t bytes) {
    if (const auto self = weak.lock()) self->Count(bytes);
  };
  connections_.push_back(context.loop.Join(std::move(socket), UniqueFd(ends[1]), count));
  return absl::OkStatus();
}

void Intake::Count(size_t bytes) {
  {
    const std::scoped_lock lock(mu_);
    // Until taud reads a request, HTTP/2's flow control lets little of it through.
    if (unfinished_requests_ > 0) arriving_bytes_ += bytes;
    if (arriving_bytes_ <= kMaxArrivingBytes) return;
    arriving_bytes_ = 0;
  }
  Log(LogLevel::kWarn, file_,
      absl::StrCat("its requests to the host came to over ", kMaxArrivingBytes >> 20,
                   " MiB while they arrived, so its calls in flight failed. Send less at a time."));
  for (const auto& connection : connections_) {
    if (const auto relay = connection.lock()) relay->Close();
  }
}

void Intake::OnRequestBegun() {
  const std::scoped_lock lock(mu_);
  ++unfinished_requests_;
}

void Intake::OnRequestEnded(size_t bytes) {
  const std::scoped_lock lock(mu_);
  arriving_bytes_ -= std::min(bytes, arriving_bytes_);
  if (--unfinished_requests_ == 0) arriving_bytes_ = 0;
}

void Intake::Handle(std::shared_ptr<IncomingCall> call) { service_->Handle(std::move(call)); }

}  // namespace tau
