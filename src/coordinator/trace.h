#ifndef TAU_COORDINATOR_TRACE_H_
#define TAU_COORDINATOR_TRACE_H_

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/time/clock.h"
#include "coordinator/plugin.h"

namespace tau {

// Stands for text that a plugin replaced, and may have replaced to hide it.
inline constexpr char kNotStored[] = "(not stored: see host.trace_redacted_text)";

// A larger payload is not kept for a replay.
inline constexpr size_t kMaxPayloadBytes = size_t{16} << 10;

// One line of a trace, while it is being written.
struct TraceStep {
  // Marks the step as `changed`, unless it has a stronger verdict. Long text is cut around the
  // first difference.
  void AddChange(string_view field, string_view before, string_view after);
  // Records something that was asked for and took no effect.
  void AddRefusal(string_view field, string_view asked, string_view why);

  api::Trace::Step step;
  absl::Time start = absl::Now();
  absl::Time end = start;
  // Kept for a replay. Null for an event that must not be stored.
  std::shared_ptr<const EncodedEvent> event;
};

// Collects the steps of one turn, within a bounded size. Thread-safe.
class TraceRecorder {
 public:
  void Add(TraceStep step);

  api::Trace Finish(const std::string& session_id, int turn);

 private:
  const absl::Time start_ = absl::Now();
  std::mutex mu_;
  std::vector<TraceStep> steps_;
  size_t bytes_ = 0;
  int dropped_ = 0;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_TRACE_H_
