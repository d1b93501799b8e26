#ifndef TAU_PROCESS_KEEPER_DESCENDANTS_H_
#define TAU_PROCESS_KEEPER_DESCENDANTS_H_

#include <sys/types.h>

#include <optional>

namespace tau::keeper {

// Everything below this process, which is a subreaper and has SIGCHLD blocked.
class Descendants {
 public:
  // `child` leads a process group.
  explicit Descendants(pid_t child) : child_(child) {}

  // Collects those that have ended, and says whether any remain. Does not block.
  bool Reap();
  // Kills and collects them all. It gives up on one that it may not signal, or that will not die.
  void KillAll();

  // The child's wait status, once it has been collected.
  std::optional<int> child_status() const { return child_status_; }

 private:
  pid_t child_;
  std::optional<int> child_status_;
};

}  // namespace tau::keeper

#endif  // TAU_PROCESS_KEEPER_DESCENDANTS_H_
