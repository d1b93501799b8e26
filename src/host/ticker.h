#ifndef TAU_HOST_TICKER_H_
#define TAU_HOST_TICKER_H_

#include <functional>
#include <memory>
#include <mutex>
#include <utility>

#include "broker/plugin_context.h"

namespace tau {

// Runs a task at an interval, on a worker, until the plugins' tasks end. A tick that falls due
// while the last still runs is skipped. Thread-safe.
class Ticker : public std::enable_shared_from_this<Ticker> {
 public:
  Ticker(PluginContext context, std::function<void()> task)
      : context_(std::move(context)), task_(std::move(task)) {}

  // The first tick comes after one interval, and zero means none. The same interval again leaves
  // the rhythm as it is.
  void SetInterval(absl::Duration interval);

 private:
  // Needs `mu_`.
  void Arm();
  void Tick();

  const PluginContext context_;
  const std::function<void()> task_;
  std::mutex mu_;
  absl::Duration interval_;
  bool running_ = false;
  EventLoop::Handle timer_;
};

}  // namespace tau

#endif  // TAU_HOST_TICKER_H_
