#include "daemon/systemd.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <chrono>
#include <cstddef>
#include <cstdlib>

#include "base/unique_fd.h"

namespace tau {
namespace {

std::string& NotifySocket() {
  static std::string path;
  return path;
}

}  // namespace

void AdoptSystemdSocket() {
  if (const char* path = std::getenv("NOTIFY_SOCKET")) NotifySocket() = path;
  unsetenv("NOTIFY_SOCKET");
}

void NotifySystemd(const std::string& state) {
  if (NotifySocket().empty()) return;
  sockaddr_un address{.sun_family = AF_UNIX};
  const size_t length = NotifySocket().copy(address.sun_path, sizeof address.sun_path);
  if (address.sun_path[0] == '@') address.sun_path[0] = '\0';  // An abstract name.
  const UniqueFd sender(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  sendto(sender.get(), state.data(), state.size(), MSG_NOSIGNAL,
         reinterpret_cast<const sockaddr*>(&address), offsetof(sockaddr_un, sun_path) + length);
}

void NotifySystemdOfReload() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  NotifySystemd("RELOADING=1\nMONOTONIC_USEC=" +
                std::to_string(now / std::chrono::microseconds(1)));
}

}  // namespace tau
