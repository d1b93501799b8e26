#include <string>
#include <vector>

#include "fuzzer.h"
#include "model/event_stream.h"

namespace tau {
namespace {

std::vector<std::string> EventsOf(string_view bytes, size_t piece_size) {
  std::vector<std::string> events;
  EventStreamParser parser([&](string_view name, string_view data) {
    events.emplace_back(name);
    events.emplace_back(data);
    return absl::OkStatus();
  });
  for (size_t at = 0; at < bytes.size(); at += piece_size) {
    Require(parser.Feed(bytes.substr(at, piece_size)).ok());
  }
  Require(parser.Finish().ok());
  return events;
}

}  // namespace

// Where the bytes are cut makes no difference.
void Fuzz(string_view input) {
  const std::vector<std::string> whole = EventsOf(input, input.size());
  Require(EventsOf(input, 1) == whole && EventsOf(input, 7) == whole);
}

}  // namespace tau
