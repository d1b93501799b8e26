#ifndef TAU_DAEMON_DAEMON_H_
#define TAU_DAEMON_DAEMON_H_

#include <functional>

#include "base/paths.h"

namespace tau {

// Puts the parts together, and serves until a signal or a client stops it. `on_listening` fires
// once clients can connect. The caller holds the daemon's lock, and has started no thread.
absl::Status RunDaemon(const Paths& paths, const std::function<void()>& on_listening);

}  // namespace tau

#endif  // TAU_DAEMON_DAEMON_H_
