#ifndef TAU_DAEMON_TIMERS_H_
#define TAU_DAEMON_TIMERS_H_

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>

#include "base/workers.h"
#include "process/event_loop.h"

namespace tau {

// Runs tasks after a delay, on a worker, where they may block. Thread-safe. It outlives the loop.
class Timers {
 public:
  Timers(EventLoop& loop, Workers& workers) : loop_(loop), workers_(workers) {}

  void After(absl::Duration delay, std::function<void()> task);
  // Drops the tasks that have not begun, and all later ones.
  void Stop();

 private:
  EventLoop& loop_;
  Workers& workers_;
  std::mutex mu_;
  bool stopped_ = false;
  uint64_t count_ = 0;
  std::map<uint64_t, EventLoop::Handle> waiting_;
};

}  // namespace tau

#endif  // TAU_DAEMON_TIMERS_H_
