#include "base/workers.h"

#include <malloc.h>
#include <pthread.h>

#include <chrono>
#include <utility>

#include "absl/synchronization/blocking_counter.h"

namespace tau {
namespace {

constexpr std::chrono::seconds kLinger{2};

}  // namespace

Workers::~Workers() {
  std::unique_lock lock(mu_);
  stopping_ = true;
  task_added_.notify_all();
  thread_ended_.wait(lock, [&] { return threads_.empty(); });
  lock.unlock();
  if (ended_.joinable()) ended_.join();
}

void Workers::Run(std::function<void()> task) {
  const std::scoped_lock lock(mu_);
  tasks_.push_back(std::move(task));
  if (idle_ >= tasks_.size()) {
    task_added_.notify_one();
    return;
  }
  const auto slot = threads_.emplace(threads_.end());
  *slot = std::thread(&Workers::Serve, this, slot);
}

void Workers::RunAll(size_t count, const std::function<void(size_t)>& task) {
  if (count == 0) return;
  absl::BlockingCounter others(static_cast<int>(count - 1));
  for (size_t i = 1; i < count; ++i) {
    Run([&, i] {
      task(i);
      others.DecrementCount();
    });
  }
  task(0);
  others.Wait();
}

void Workers::Serve(std::list<std::thread>::iterator self) {
  pthread_setname_np(pthread_self(), "tau-worker");
  std::unique_lock lock(mu_);
  while (true) {
    ++idle_;
    task_added_.wait_for(lock, kLinger, [&] { return !tasks_.empty() || stopping_; });
    --idle_;
    if (tasks_.empty()) break;
    auto task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
    task = nullptr;  // What it holds may take locks as it goes.
    lock.lock();
  }
  std::thread previous = std::exchange(ended_, std::move(*self));
  threads_.erase(self);
  thread_ended_.notify_all();
  const bool burst_is_over = idle_ == 0 && !stopping_;
  lock.unlock();
  if (previous.joinable()) previous.join();
  if (burst_is_over) malloc_trim(0);
}

}  // namespace tau
