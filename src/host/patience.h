#ifndef TAU_HOST_PATIENCE_H_
#define TAU_HOST_PATIENCE_H_

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>

#include "absl/time/time.h"

namespace tau {

// How long a blocking step may take.
struct Patience {
  absl::Duration timeout;
  std::stop_token stop;
  // How much time has not counted so far. May be null.
  std::function<absl::Duration()> excused;
};

// Waits until `condition` holds, and says whether it does.
template <typename Condition>
bool AwaitPatiently(std::condition_variable_any& changed, std::unique_lock<std::mutex>& lock,
                    const Patience& patience, Condition condition) {
  const auto excused = [&] { return patience.excused ? patience.excused() : absl::Duration(); };
  absl::Duration counted = excused();
  for (absl::Duration left = patience.timeout; left > absl::ZeroDuration();) {
    // A longer wait would overflow the clock.
    const auto span = absl::ToChronoNanoseconds(std::min(left, absl::Hours(24 * 365)));
    if (changed.wait_for(lock, patience.stop, span, condition)) return true;
    if (patience.stop.stop_requested()) return false;
    left = excused() - counted;
    counted += left;
  }
  return condition();
}

}  // namespace tau

#endif  // TAU_HOST_PATIENCE_H_
