#include "host/ticker.h"

namespace tau {

void Ticker::SetInterval(absl::Duration interval) {
  const std::scoped_lock lock(mu_);
  if (std::exchange(interval_, interval) != interval) Arm();
}

void Ticker::Arm() {
  timer_.reset();
  if (interval_ == absl::ZeroDuration() || context_.tasks->stop().stop_requested()) return;
  timer_ = context_.loop.After(interval_, [weak = weak_from_this()] {
    if (const auto self = weak.lock()) self->Tick();
  });
}

void Ticker::Tick() {
  const std::scoped_lock lock(mu_);
  Arm();
  if (std::exchange(running_, true)) return;
  context_.tasks->Run([self = shared_from_this()] {
    self->task_();
    const std::scoped_lock done(self->mu_);
    self->running_ = false;
  });
}

}  // namespace tau
