#ifndef TAU_PROCESS_UNIX_LISTENER_H_
#define TAU_PROCESS_UNIX_LISTENER_H_

#include <sys/types.h>

#include <functional>
#include <memory>
#include <string>

#include "base/status.h"
#include "base/unique_fd.h"
#include "process/event_loop.h"

namespace tau {

// Who connected, according to the kernel.
struct PeerCredentials {
  pid_t pid = 0;
  uid_t uid = 0;
};

// Accepts connections on a unix socket.
class UnixListener {
 public:
  // Runs on the event loop. The descriptor is non-blocking and closes on exec, as gRPC's
  // AddInsecureChannelFromFd needs.
  using OnAccept = std::function<void(UniqueFd, PeerCredentials)>;

  // Replaces whatever is at `path`. The socket has mode 0600.
  static absl::StatusOr<std::unique_ptr<UnixListener>> Listen(EventLoop& loop, std::string path,
                                                              OnAccept on_accept);

  // Removes the socket's file. Once it returns, `on_accept` is not running and never will; so it
  // must not be called from there.
  ~UnixListener();

 private:
  struct Acceptor;

  UnixListener() = default;

  std::string path_;
  std::shared_ptr<Acceptor> acceptor_;
  EventLoop::Handle watch_;
};

}  // namespace tau

#endif  // TAU_PROCESS_UNIX_LISTENER_H_
