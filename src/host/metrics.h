#ifndef TAU_HOST_METRICS_H_
#define TAU_HOST_METRICS_H_

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "host/extension.h"

namespace tau {

// The counts for one plugin file, over all its processes and sessions. Thread-safe.
class PluginMetrics {
 public:
  void CountCall(CallKind kind, std::chrono::nanoseconds duration, bool failed);
  void CountRestart() { ++restarts_; }
  void CountDropped(size_t events) { dropped_events_ += events; }
  void SetName(const std::string& name);

 private:
  friend class MetricsRegistry;

  // In seconds.
  static constexpr std::array kBucketBounds = {0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0};

  struct Calls {
    std::atomic<uint64_t> failures = 0;
    std::atomic<uint64_t> nanoseconds = 0;
    // The last is for those above every bound.
    std::array<std::atomic<uint64_t>, kBucketBounds.size() + 1> buckets{};
  };

  std::array<Calls, static_cast<size_t>(CallKind::kUiInput) + 1> calls_;
  std::atomic<uint64_t> restarts_ = 0;
  std::atomic<uint64_t> dropped_events_ = 0;
  std::mutex mu_;
  std::string name_;
};

// Thread-safe.
class MetricsRegistry {
 public:
  std::shared_ptr<PluginMetrics> For(const std::string& file);
  std::string PrometheusText() const;

 private:
  mutable std::mutex mu_;
  std::map<std::string, std::shared_ptr<PluginMetrics>> by_file_;
};

}  // namespace tau

#endif  // TAU_HOST_METRICS_H_
