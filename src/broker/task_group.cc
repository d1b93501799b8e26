#include "broker/task_group.h"

#include <utility>

namespace tau {

TaskGroup::Ticket TaskGroup::Enter() {
  const std::scoped_lock lock(mu_);
  if (ended_) return nullptr;
  ++tickets_;
  return {this, [self = shared_from_this()](const void*) {
            const std::scoped_lock leaving(self->mu_);
            if (--self->tickets_ == 0) self->idle_.notify_all();
          }};
}

void TaskGroup::Run(std::function<void()> task) {
  Ticket ticket = Enter();
  if (!ticket) return;
  workers_.Run([ticket = std::move(ticket), task = std::move(task)]() mutable {
    // What the task holds goes before the ticket does.
    std::exchange(task, nullptr)();
  });
}

void TaskGroup::End() {
  stop_.request_stop();
  std::unique_lock lock(mu_);
  idle_.wait(lock, [&] { return tickets_ == 0; });
  ended_ = true;
}

}  // namespace tau
