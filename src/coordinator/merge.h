#ifndef TAU_COORDINATOR_MERGE_H_
#define TAU_COORDINATOR_MERGE_H_

// The rules for plugins' replies, as pure functions.

#include <span>
#include <string>
#include <vector>

#include "base/protos.h"
#include "base/text.h"

namespace tau {

// A part of a reply that takes no effect.
struct Refusal {
  std::string field;
  std::string reason;
};

// Clears each field that `event` does not heed, each message that does not parse and each header
// that may not be sent, and says which they were.
std::vector<Refusal> VetResponse(string_view event, wire::EventResponse& response);

// Lists concatenate, and prompts join with newlines. The last header of a name, in any letter case,
// wins, as does the last model and rewrite. The first block gives the reason. An empty field
// changes nothing.
wire::EventResponse MergeResponses(std::span<const wire::EventResponse> in_load_order);

}  // namespace tau

#endif  // TAU_COORDINATOR_MERGE_H_
