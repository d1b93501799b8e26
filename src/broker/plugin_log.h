#ifndef TAU_BROKER_PLUGIN_LOG_H_
#define TAU_BROKER_PLUGIN_LOG_H_

#include <atomic>
#include <string>
#include <utility>

#include "base/log.h"
#include "broker/rate_limit.h"

namespace tau {

// One process's share of the log. Thread-safe.
class PluginLog {
 public:
  explicit PluginLog(std::string file) : file_(std::move(file)) {}

  // Whether a line may be written now. Now and then it logs how many were refused.
  bool Admit();
  // For a line that was admitted.
  void Write(LogLevel level, string_view text) const { Log(level, file_, text); }

 private:
  const std::string file_;
  RateLimit lines_{2000, 200};
  RateLimit complaints_{1, 0.1};
  std::atomic<size_t> dropped_ = 0;
};

}  // namespace tau

#endif  // TAU_BROKER_PLUGIN_LOG_H_
