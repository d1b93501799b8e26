#ifndef TAU_BROKER_RATE_LIMIT_H_
#define TAU_BROKER_RATE_LIMIT_H_

#include <algorithm>
#include <chrono>
#include <mutex>

namespace tau {

// A token bucket. Thread-safe.
class RateLimit {
 public:
  using Clock = std::chrono::steady_clock;

  RateLimit(double burst, double per_second)
      : burst_(burst), per_second_(per_second), tokens_(burst) {}

  bool Admit(Clock::time_point now = Clock::now()) {
    const std::scoped_lock lock(mu_);
    if (now > filled_at_) {
      const std::chrono::duration<double> passed = now - filled_at_;
      tokens_ = std::min(burst_, tokens_ + passed.count() * per_second_);
      filled_at_ = now;
    }
    if (tokens_ < 1) return false;
    tokens_ -= 1;
    return true;
  }

 private:
  const double burst_;
  const double per_second_;
  std::mutex mu_;
  double tokens_;
  Clock::time_point filled_at_;
};

}  // namespace tau

#endif  // TAU_BROKER_RATE_LIMIT_H_
