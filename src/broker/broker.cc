#include "broker/broker.h"

#include <unistd.h>

#include <utility>

#include "absl/strings/str_cat.h"
#include "base/log.h"
#include "goplugin/plugin.pb.h"

namespace tau {

absl::Status Broker::Listen() {
  const std::scoped_lock lock(mu_);
  if (listener_ && access(options_.socket_path.c_str(), F_OK) == 0) return absl::OkStatus();
  listener_.reset();
  auto accept = [this](UniqueFd socket, PeerCredentials peer) { Accept(std::move(socket), peer); };
  TAU_ASSIGN_OR_RETURN(listener_,
                       UnixListener::Listen(context_.loop, options_.socket_path, accept));
  return absl::OkStatus();
}

void Broker::Offer(RpcChannel& channel, std::function<void(const absl::Status&)> on_end) const {
  ::plugin::ConnInfo offer;
  offer.set_service_id(kServiceId);
  offer.set_network("unix");
  offer.set_address(options_.socket_path);
  channel.Open({.method = "/plugin.GRPCBroker/StartStream",
                .request = offer.SerializeAsString(),
                .both_ways = true,
                .on_message = [on_end = std::move(on_end)](const auto& message) {
                  if (!message.ok()) on_end(message.status());
                }});
}

void Broker::Accept(UniqueFd socket, PeerCredentials peer) {
  const absl::Status added = options_.admits(peer.pid)
                                 ? intake_->Add(context_, std::move(socket))
                                 : absl::PermissionDeniedError("it is no part of this plugin");
  if (added.ok() || !complaints_.Admit()) return;
  Log(LogLevel::kWarn, options_.file,
      absl::StrCat("refused a HostService connection from process ", peer.pid, ": ",
                   added.message()));
}

}  // namespace tau
