#ifndef TAU_BROKER_INTAKE_H_
#define TAU_BROKER_INTAKE_H_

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

  void OnRequestBegun() override;
  void OnRequestEnded(size_t bytes) override;
  void Handle(std::shared_ptr<IncomingCall> call) override;

 private:
  void Count(size_t bytes);

  const std::string file_;
  const std::shared_ptr<RpcHandler> service_;
  // Used on the event loop only.
  std::vector<std::weak_ptr<Relay>> connections_;

  std::mutex mu_;
  int unfinished_requests_ = 0;
  // An upper bound on what those hold: it also counts framing, until a moment with none of them.
  size_t arriving_bytes_ = 0;
};

}  // namespace tau

#endif  // TAU_BROKER_INTAKE_H_
