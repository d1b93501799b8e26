#include "daemon/timers.h"

namespace tau {

void Timers::After(absl::Duration delay, std::function<void()> task) {
  const std::scoped_lock lock(mu_);
  if (stopped_) return;
  const uint64_t id = ++count_;
  waiting_[id] = loop_.After(delay, [this, id, task = std::move(task)] {
    const std::scoped_lock lock(mu_);
    if (const auto timer = waiting_.extract(id)) workers_.Run(task);
  });
}

void Timers::Stop() {
  const std::scoped_lock lock(mu_);
  stopped_ = true;
  waiting_.clear();
}

}  // namespace tau
