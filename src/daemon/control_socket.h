#ifndef TAU_DAEMON_CONTROL_SOCKET_H_
#define TAU_DAEMON_CONTROL_SOCKET_H_

#include <memory>
#include <mutex>
#include <string>

#include "base/paths.h"
#include "broker/rpc_loop.h"
#include "daemon/timers.h"
#include "process/unix_listener.h"

namespace tau {

// Owns the runtime directory, with the control socket and its token. It admits only the daemon's
// user, and puts back what a cleaner of /tmp takes away. Thread-safe. It outlives the timers'
// tasks.
class ControlSocket {
 public:
  // Makes the runtime directory anew, without what an earlier daemon left in it. The caller holds
  // the daemon's lock.
  static absl::Status PrepareDirectory(const Paths& paths);

  ControlSocket(Paths paths, std::string token, EventLoop& loop, Timers& timers, RpcLoop& rpc,
                std::weak_ptr<RpcHandler> handler);

  // Harmless when repeated.
  absl::Status Listen();
  void Close();

 private:
  void WatchDirectory();

  const Paths paths_;
  const std::string token_;
  EventLoop& loop_;
  Timers& timers_;
  RpcLoop& rpc_;
  const std::weak_ptr<RpcHandler> handler_;
  std::mutex mu_;
  bool closed_ = false;
  UniqueFd directory_lock_;
  std::unique_ptr<UnixListener> listener_;
  EventLoop::Handle watch_;
};

}  // namespace tau

#endif  // TAU_DAEMON_CONTROL_SOCKET_H_
