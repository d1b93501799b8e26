#include "process/unix_listener.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cerrno>
#include <mutex>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/files.h"

namespace tau {

struct UnixListener::Acceptor {
  static UniqueFd OpenSpare() { return UniqueFd(open("/dev/null", O_RDONLY | O_CLOEXEC)); }

  void Accept(int listener) {
    UniqueFd connection(accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (!connection && (errno == EMFILE || errno == ENFILE)) {
      // Left in the backlog, the connection would wake the loop for ever.
      spare.Reset();
      UniqueFd(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC)).Reset();
      spare = OpenSpare();
    }
    ucred peer{};
    socklen_t size = sizeof peer;
    if (!connection || getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) {
      return;
    }
    const std::scoped_lock lock(mu);
    if (on_accept) on_accept(std::move(connection), {.pid = peer.pid, .uid = peer.uid});
  }

  // Given up to turn a connection away when descriptors have run out.
  UniqueFd spare = OpenSpare();
  std::mutex mu;
  OnAccept on_accept;
};

absl::StatusOr<std::unique_ptr<UnixListener>> UnixListener::Listen(EventLoop& loop,
                                                                   std::string path,
                                                                   OnAccept on_accept) {
  const std::string action = absl::StrCat("cannot listen on ", path);
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.size() >= sizeof address.sun_path) return absl::ErrnoToStatus(ENAMETOOLONG, action);
  path.copy(address.sun_path, path.size());

  unlink(path.c_str());
  UniqueFd fd(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!fd || fchmod(fd.get(), 0600) != 0 ||
      bind(fd.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(fd.get(), SOMAXCONN) != 0) {
    return ErrnoError(action);
  }

  std::unique_ptr<UnixListener> listener(new UnixListener);
  listener->path_ = std::move(path);
  listener->acceptor_ = std::make_shared<Acceptor>();
  listener->acceptor_->on_accept = std::move(on_accept);
  listener->watch_ = loop.Watch(std::move(fd), [acceptor = listener->acceptor_](int listening) {
    acceptor->Accept(listening);
    return true;
  });
  return listener;
}

UnixListener::~UnixListener() {
  unlink(path_.c_str());
  const std::scoped_lock lock(acceptor_->mu);
  acceptor_->on_accept = nullptr;
}

}  // namespace tau
