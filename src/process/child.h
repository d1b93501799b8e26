#ifndef TAU_PROCESS_CHILD_H_
#define TAU_PROCESS_CHILD_H_

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/status.h"
#include "base/text.h"

namespace tau {

class EventLoop;

// What a process may touch. If the kernel cannot enforce it, the process does not start.
struct Confinement {
  std::vector<std::string> read;
  std::vector<std::string> write;
  bool network = false;
  // 0 is no limit.
  uint64_t memory_bytes = 0;
};

struct ChildExit {
  // "exit status 2" or "signal 9 (Killed)".
  std::string ToString() const;

  // One of the two is 0.
  int code = 0;
  int signal = 0;
};

struct ChildOptions {
  // Absolute.
  std::string executable;
  // With argv[0].
  std::vector<std::string> arguments;
  std::string cwd;
  Environment environment;
  std::optional<Confinement> confinement;
  // What the child leaves running when it exits by itself runs on, until the daemon ends, and its
  // further output is read and dropped. Otherwise it is killed.
  bool spare_descendants = false;
  // Either way it has a process group of its own, and no terminal. Linux may schedule each session
  // as a group, which keeps a busy child from starving others and makes waking it slower.
  bool own_session = true;

  // These run on the event loop and must not block. Standard input is /dev/null. Without
  // `on_stderr`, both streams are one pipe. `on_exit` fires once, after the output that the child
  // wrote before it ended, and nothing fires after it.
  std::function<void(string_view)> on_stdout;
  std::function<void(string_view)> on_stderr;
  std::function<void(ChildExit)> on_exit;
};

// A child process with all its descendants, none of which outlives the daemon. It inherits no
// descriptor beyond the standard three. Thread-safe.
class Child {
 public:
  // Returns once the program is running, or with the reason why it could not be run; no callback
  // fires then. Not for the event loop's thread.
  static absl::StatusOr<std::unique_ptr<Child>> Start(EventLoop& loop, ChildOptions options);

  // Kills a child that has not exited, and does not wait: `on_exit` still fires.
  virtual ~Child() = default;

  virtual pid_t pid() const = 0;
  // Whether `process` is the child or descends from it, also through a parent that has ended.
  virtual bool Contains(pid_t process) const = 0;
  // Kills the child and its descendants. Does not wait. Harmless when repeated.
  virtual void Kill() = 0;
};

}  // namespace tau

#endif  // TAU_PROCESS_CHILD_H_
