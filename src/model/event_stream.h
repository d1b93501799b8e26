#ifndef TAU_MODEL_EVENT_STREAM_H_
#define TAU_MODEL_EVENT_STREAM_H_

#include <functional>
#include <string>

#include "base/status.h"
#include "base/text.h"

namespace tau {

inline constexpr size_t kMaxStreamEventBytes = size_t{16} << 20;

// Splits server-sent events out of bytes that may be cut anywhere. After an error, its own or the
// handler's, it must not be used again.
class EventStreamParser {
 public:
  // `name` is empty unless the event has one.
  using Handler = std::function<absl::Status(string_view name, string_view data)>;

  explicit EventStreamParser(Handler handler) : handler_(std::move(handler)) {}

  absl::Status Feed(string_view bytes);

  // Delivers a last event that lacks its blank line.
  absl::Status Finish() { return Feed("\n\n\n"); }

 private:
  absl::Status EndLine();

  Handler handler_;
  std::string line_;
  std::string name_;
  std::string data_;
  bool after_carriage_return_ = false;
};

}  // namespace tau

#endif  // TAU_MODEL_EVENT_STREAM_H_
