#ifndef TAU_BROKER_UI_GATE_H_
#define TAU_BROKER_UI_GATE_H_

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "base/status.h"

namespace tau {

// Lets only a plugin's current process draw. What a process draws while it starts is kept until it
// takes over, and what it draws once it has been replaced is dropped. Thread-safe.
class UiGate {
 public:
  enum class Kind { kView, kSurface, kKeyboard };
  struct Change {
    Kind kind;
    // A change replaces an earlier one of the same kind and key.
    std::string key;
    bool removal = false;
    std::function<absl::Status()> apply;
  };

  // ResourceExhausted if more than `most` things of its kind would be kept. Once the gate is open,
  // the limits are for `apply` to enforce.
  absl::Status Submit(Change change, size_t most);

  void Open();
  // Once it returns, no change is being applied, and none will be.
  void Close();

 private:
  enum class State { kHolding, kOpen, kClosed };

  std::mutex mu_;
  State state_ = State::kHolding;
  // In order of first appearance.
  std::vector<Change> held_;
};

}  // namespace tau

#endif  // TAU_BROKER_UI_GATE_H_
