#ifndef TAU_BROKER_TASK_GROUP_H_
#define TAU_BROKER_TASK_GROUP_H_

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>

#include "base/workers.h"

namespace tau {

// Counts the work that is under way for a set of plugins, so that it can all be ended and waited
// for. A callback that may come late takes a ticket first, and does nothing without one.
// Thread-safe.
class TaskGroup : public std::enable_shared_from_this<TaskGroup> {
 public:
  using Ticket = std::shared_ptr<const void>;

  explicit TaskGroup(Workers& workers) : workers_(workers) {}

  // Null once the group has ended.
  Ticket Enter();
  // Runs `task` on a worker, unless the group has ended.
  void Run(std::function<void()> task);

  std::stop_token stop() const { return stop_.get_token(); }
  // Requests `stop`, and waits until no ticket is out. Harmless when repeated.
  void End();

 private:
  Workers& workers_;
  std::stop_source stop_;
  std::mutex mu_;
  std::condition_variable idle_;
  int tickets_ = 0;
  bool ended_ = false;
};

}  // namespace tau

#endif  // TAU_BROKER_TASK_GROUP_H_
