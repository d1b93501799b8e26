#ifndef TAU_BASE_PROMETHEUS_H_
#define TAU_BASE_PROMETHEUS_H_

// Pieces of Prometheus' text format.

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"

namespace tau {

inline std::string PrometheusHeader(string_view metric, string_view type, string_view help) {
  return absl::StrCat("# HELP ", metric, " ", help, "\n# TYPE ", metric, " ", type, "\n");
}

// `name="value"`, for any value.
inline std::string PrometheusLabel(string_view name, string_view value) {
  return absl::StrCat(name, "=\"",
                      absl::StrReplaceAll(PrintableLine(value), {{"\\", "\\\\"}, {"\"", "\\\""}}),
                      "\"");
}

}  // namespace tau

#endif  // TAU_BASE_PROMETHEUS_H_
