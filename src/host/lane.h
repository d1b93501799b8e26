#ifndef TAU_HOST_LANE_H_
#define TAU_HOST_LANE_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <utility>

#include "coordinator/plugin.h"

namespace tau {

// What one session has waiting for one plugin, in order: posted events, streamed text, and the
// calls that must not overtake them. Bounded. Not thread-safe.
class Lane {
 public:
  static constexpr size_t kMaxEvents = 1024;
  static constexpr size_t kMaxBytes = size_t{32} << 20;

  // An event, or else the id of a call.
  struct Next {
    std::shared_ptr<const EncodedEvent> event;
    uint64_t call = 0;
  };

  explicit Lane(std::string session_id) : session_id_(std::move(session_id)) {}

  // These two return how many of the oldest events they dropped to make room.
  size_t PushEvent(std::shared_ptr<const EncodedEvent> event);
  size_t PushDelta(string_view event, string_view text, bool first);
  void PushCall(uint64_t call) { items_.push_back({.next = {.call = call}}); }
  // Puts `session_start` first, unless one is waiting.
  void Greet(std::shared_ptr<const EncodedEvent> session_start);

  // A delta gets its snapshot here, so that only those that are sent pay for one.
  Next Pop();

  bool empty() const { return items_.empty(); }
  // A message has been streaming, and further deltas may continue it.
  bool has_snapshot() const { return !snapshot_.empty(); }

 private:
  struct Item {
    size_t bytes() const;

    Next next;
    // Of a delta.
    std::string delta_event;
    std::string text;
    bool first = false;
  };

  size_t Push(Item item);
  // Keeps the counts and the snapshot in step with an event that leaves.
  void Account(const Item& leaving);

  const std::string session_id_;
  std::deque<Item> items_;
  size_t events_ = 0;
  size_t bytes_ = 0;
  std::string snapshot_;
};

}  // namespace tau

#endif  // TAU_HOST_LANE_H_
