#include "broker/intake.h"

#include <sys/socket.h>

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
    received_ += bytes;
    std::erase_if(arriving_, [](const auto& request) { return request.expired(); });
    const auto oldest = arriving_.empty() ? nullptr : arriving_.front().lock();
    if (!oldest || received_ - *oldest <= kMaxArrivingBytes) return;
    arriving_.clear();
  }
  Log(LogLevel::kWarn, file_,
      absl::StrCat("its requests to the host came to over ", kMaxArrivingBytes >> 20,
                   " MiB while they arrived, so its calls in flight failed. Send less at a time."));
  for (const auto& connection : connections_) {
    if (const auto relay = connection.lock()) relay->Close();
  }
}

std::shared_ptr<void> Intake::TrackRequest() {
  const std::scoped_lock lock(mu_);
  auto begun = std::make_shared<uint64_t>(received_);
  arriving_.push_back(begun);
  return begun;
}

void Intake::Handle(std::shared_ptr<IncomingCall> call) { service_->Handle(std::move(call)); }

}  // namespace tau
