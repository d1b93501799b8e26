#ifndef TAU_DAEMON_MODEL_METRICS_H_
#define TAU_DAEMON_MODEL_METRICS_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "base/protos.h"

namespace tau {

// Counts replies and tokens per model, since the daemon started. Thread-safe.
class ModelMetrics {
 public:
  void Count(const api::Message& reply);
  // As Prometheus text.
  std::string Text() const;

 private:
  struct Totals {
    int64_t replies = 0;
    std::map<std::string, int64_t> tokens;
  };

  mutable std::mutex mu_;
  // By label set.
  std::map<std::string, Totals> models_;
};

}  // namespace tau

#endif  // TAU_DAEMON_MODEL_METRICS_H_
