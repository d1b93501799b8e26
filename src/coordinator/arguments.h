#ifndef TAU_COORDINATOR_ARGUMENTS_H_
#define TAU_COORDINATOR_ARGUMENTS_H_

#include <string>

#include "base/status.h"
#include "base/text.h"

namespace tau {

// Writes a tool's arguments out again in the one form that hooks and the tool all get: no
// whitespace and no needless escapes, so that a guard can search the text. Keys keep their order
// and numbers their digits. Blank text means no arguments.
//
// Fails unless they are a JSON object that every parser reads alike: no key may repeat, nor a
// top-level key in another letter case, which Go takes for the same key.
absl::StatusOr<std::string> CanonicalArguments(string_view text);

}  // namespace tau

#endif  // TAU_COORDINATOR_ARGUMENTS_H_
