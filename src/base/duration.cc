#include "base/duration.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace tau {

std::optional<absl::Duration> ParseGoDuration(string_view text) {
  absl::Duration duration;
  // Abseil stops at a NUL, knows no micro sign, and has an infinity that Go lacks.
  if (absl::StrContains(text, '\0') ||
      !absl::ParseDuration(absl::StrReplaceAll(text, {{"µ", "u"}, {"μ", "u"}}), &duration) ||
      absl::AbsDuration(duration) > absl::Nanoseconds(INT64_MAX)) {
    return std::nullopt;
  }
  return duration;
}

std::string FormatGoDuration(absl::Duration duration) {
  if (duration < absl::ZeroDuration()) return absl::StrCat("-", FormatGoDuration(-duration));
  duration = absl::Trunc(duration, absl::Nanoseconds(1));
  if (duration == absl::ZeroDuration()) return "0s";
  if (duration < absl::Minutes(1)) {
    return absl::StrReplaceAll(absl::FormatDuration(duration), {{"us", "µs"}});
  }
  // From a minute up, Go prints every lower unit, and the seconds as a decimal.
  const int64_t hours = absl::IDivDuration(duration, absl::Hours(1), &duration);
  const int64_t minutes = absl::IDivDuration(duration, absl::Minutes(1), &duration);
  const int64_t seconds = absl::IDivDuration(duration, absl::Seconds(1), &duration);
  const std::string fraction = absl::FormatDuration(absl::Seconds(1) + duration).substr(1);
  return absl::StrCat(hours > 0 ? absl::StrCat(hours, "h") : "", minutes, "m", seconds, fraction);
}

}  // namespace tau
