#ifndef TAU_BROKER_INTAKE_H_
#define TAU_BROKER_INTAKE_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "broker/plugin_context.h"

namespace tau {

// One process's connections to its HostService, which it bounds in number and in memory. gRPC
// reads a request whole before it checks the size, and its quota is for a whole server. So each
// connection passes through a relay that counts its bytes.
class Intake final : public RpcHandler, public std::enable_shared_from_this<Intake> {
 public:
  // `file` is the source of log lines.
  Intake(std::string file, std::shared_ptr<RpcHandler> service)
      : file_(std::move(file)), service_(std::move(service)) {}

  // For the event loop's thread. The error says why the connection was refused.
  absl::Status Add(const PluginContext& context, UniqueFd socket);

  std::shared_ptr<void> TrackRequest() override;
  void Handle(std::shared_ptr<IncomingCall> call) override;

 private:
  void Count(size_t bytes);

  const std::string file_;
  const std::shared_ptr<RpcHandler> service_;
  // Used on the event loop only.
  std::vector<std::weak_ptr<Relay>> connections_;

  std::mutex mu_;
  uint64_t received_ = 0;
  // For each request that is still arriving, oldest first, what had been received when it began.
  // All that came since counts against it, since a piece of it keeps gRPC's whole buffer alive.
  std::vector<std::weak_ptr<const uint64_t>> arriving_;
};

}  // namespace tau

#endif  // TAU_BROKER_INTAKE_H_
