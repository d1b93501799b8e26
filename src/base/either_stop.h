#ifndef TAU_BASE_EITHER_STOP_H_
#define TAU_BASE_EITHER_STOP_H_

#include <functional>
#include <stop_token>

namespace tau {

// A token that stops when either of two does.
class EitherStop {
 public:
  EitherStop(const std::stop_token& first, const std::stop_token& second)
      : first_(first, [this] { source_.request_stop(); }),
        second_(second, [this] { source_.request_stop(); }) {}

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::stop_callback<std::function<void()>> first_;
  std::stop_callback<std::function<void()>> second_;
};

}  // namespace tau

#endif  // TAU_BASE_EITHER_STOP_H_
