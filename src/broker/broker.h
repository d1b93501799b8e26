#ifndef TAU_BROKER_BROKER_H_
#define TAU_BROKER_BROKER_H_

#include <sys/types.h>

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "broker/intake.h"
#include "broker/plugin_context.h"
#include "broker/rate_limit.h"
#include "process/unix_listener.h"

namespace tau {

// The host's end of go-plugin's broker for one process: a socket on which that process, and no
// other, reaches its HostService. It keeps listening, since grpc-go dials again after an idle
// spell. Thread-safe.
class Broker {
 public:
  // What Init passes as host_broker_id.
  static constexpr uint32_t kServiceId = 1;

  struct Options {
    std::string socket_path;
    // The source of log lines.
    std::string file;
    std::function<bool(pid_t)> admits;
    std::shared_ptr<RpcHandler> service;
  };

  Broker(PluginContext context, Options options)
      : context_(std::move(context)),
        options_(std::move(options)),
        intake_(std::make_shared<Intake>(options_.file, options_.service)) {}

  // Listens, unless the socket is still in place. A cleaner of /tmp may have removed it.
  absl::Status Listen();
  // Tells the plugin where the socket is. Init must follow within five seconds. `on_end` fires when
  // the stream ends: at once if the plugin has no broker.
  void Offer(RpcChannel& channel, std::function<void(const absl::Status&)> on_end) const;

 private:
  void Accept(UniqueFd socket, PeerCredentials peer);

  const PluginContext context_;
  const Options options_;
  const std::shared_ptr<Intake> intake_;
  RateLimit complaints_{3, 0.1};
  std::mutex mu_;
  std::unique_ptr<UnixListener> listener_;
};

}  // namespace tau

#endif  // TAU_BROKER_BROKER_H_
