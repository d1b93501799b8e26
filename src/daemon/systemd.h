#ifndef TAU_DAEMON_SYSTEMD_H_
#define TAU_DAEMON_SYSTEMD_H_

// systemd's readiness protocol. Without NOTIFY_SOCKET, nothing is sent.

#include <string>

namespace tau {

// Takes NOTIFY_SOCKET out of the environment, so that no plugin inherits it. Call it before any
// thread starts.
void AdoptSystemdSocket();

void NotifySystemd(const std::string& state);
// READY=1 must follow.
void NotifySystemdOfReload();

}  // namespace tau

#endif  // TAU_DAEMON_SYSTEMD_H_
