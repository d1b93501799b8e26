#ifndef TAU_WEB_CONTROL_CLIENT_H_
#define TAU_WEB_CONTROL_CLIENT_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "base/status.h"

namespace tau::web {

using Task = std::function<void()>;

// Calls the control API with serialized messages, and never blocks. It belongs to the one thread on
// which `post` runs tasks, and every callback comes there. Its own thread only waits for gRPC.
class ControlClient {
 public:
  struct Listener {
    // The next message is not read until `more` is called, so a slow reader slows the daemon's
    // stream and fills no buffer here. `more` must be called, once.
    std::function<void(const std::string& bytes, Task more)> message;
    // Fires once, last.
    std::function<void(const absl::Status&)> done;
  };

  static absl::StatusOr<std::unique_ptr<ControlClient>> Connect(const std::string& socket,
                                                                std::string token,
                                                                std::function<void(Task)> post);

  // Shutdown must have been called, and the tasks that were posted must have been destroyed.
  virtual ~ControlClient() = default;

  // Returns a task that cancels the call, and is harmless afterwards.
  virtual Task Start(const std::string& path, const std::string& request, Listener listener) = 0;
  virtual size_t calls() const = 0;

  // Call it once posted tasks no longer run. It cancels every call, and posts nothing afterwards.
  virtual void Shutdown() = 0;
};

}  // namespace tau::web

#endif  // TAU_WEB_CONTROL_CLIENT_H_
