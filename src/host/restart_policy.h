#ifndef TAU_HOST_RESTART_POLICY_H_
#define TAU_HOST_RESTART_POLICY_H_

#include <optional>

#include "absl/time/time.h"

namespace tau {

// Decides when a plugin that has gone down is started again.
class RestartPolicy {
 public:
  static constexpr int kMaxRestartsInARow = 5;
  static constexpr absl::Duration kFirstDelay = absl::Milliseconds(100);
  // A process that lasted this long was not part of a crash loop.
  static constexpr absl::Duration kStableAfter = absl::Seconds(30);

  // The delay before the next start, or nothing if there is to be none. A start that fails counts
  // as a crash with no uptime.
  std::optional<absl::Duration> AfterCrash(absl::Duration uptime) {
    if (uptime >= kStableAfter) restarts_in_a_row_ = 0;
    if (restarts_in_a_row_ == kMaxRestartsInARow) return std::nullopt;
    return kFirstDelay * (1 << restarts_in_a_row_++);
  }

 private:
  int restarts_in_a_row_ = 0;
};

}  // namespace tau

#endif  // TAU_HOST_RESTART_POLICY_H_
