#ifndef TAU_TOOLS_SCHEMA_SUBSET_H_
#define TAU_TOOLS_SCHEMA_SUBSET_H_

#include "base/json.h"
#include "base/status.h"

namespace tau {

// Where the subset puts `pattern`, out of the sight of valijson: its std::regex overflows the stack
// on long input.
inline constexpr char kLinearPatternKeyword[] = "regex";

// The part of a plugin's schema that is safe to hand to valijson: of bounded size and depth, with
// references written out. It accepts whatever the schema accepts. What it cannot express, such as
// recursion, `not` or `format`, it leaves to the tool. The error is a clause about the schema.
absl::StatusOr<Json> CheckableSubset(const Json& schema);

}  // namespace tau

#endif  // TAU_TOOLS_SCHEMA_SUBSET_H_
