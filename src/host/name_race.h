#ifndef TAU_HOST_NAME_RACE_H_
#define TAU_HOST_NAME_RACE_H_

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace tau {

// Plugins start at once, and yet of two that report one name, the first in load order must get it.
// Each is known here by its place in that order. Thread-safe.
class NameRace {
 public:
  explicit NameRace(size_t plugins) : names_(plugins) {}

  // Only a plugin's first report counts. One that will have no name reports the empty one.
  void Report(size_t place, const std::string& name) {
    const std::scoped_lock lock(mu_);
    if (!names_[place]) names_[place] = name;
    reported_.notify_all();
  }

  // The first plugin before `place` with that name. It waits for their reports.
  std::optional<size_t> AwaitRival(size_t place, const std::string& name) {
    std::unique_lock lock(mu_);
    for (size_t earlier = 0; earlier < place; ++earlier) {
      reported_.wait(lock, [&] { return names_[earlier].has_value(); });
      if (names_[earlier] == name) return earlier;
    }
    return std::nullopt;
  }

 private:
  std::mutex mu_;
  std::condition_variable reported_;
  std::vector<std::optional<std::string>> names_;
};

}  // namespace tau

#endif  // TAU_HOST_NAME_RACE_H_
