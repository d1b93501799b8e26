#include "base/duration.h"
#include "fuzzer.h"

// A duration that is read prints as one that reads the same, to the nanosecond.
void tau::Fuzz(string_view input) {
  const std::optional<absl::Duration> duration = ParseGoDuration(input);
  if (!duration) return;
  Require(ParseGoDuration(FormatGoDuration(*duration)) ==
          absl::Trunc(*duration, absl::Nanoseconds(1)));
}
