#ifndef TAU_BASE_DURATION_H_
#define TAU_BASE_DURATION_H_

#include <optional>
#include <string>

#include "absl/time/time.h"
#include "base/text.h"

namespace tau {

// Reads a duration as Go does: `500ms`, `1h30m`, `1.5s`, `0`.
std::optional<absl::Duration> ParseGoDuration(string_view text);

// Prints a duration as Go does: `1.5s`, `250µs`, `2m0s`.
std::string FormatGoDuration(absl::Duration duration);

}  // namespace tau

#endif  // TAU_BASE_DURATION_H_
