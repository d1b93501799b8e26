#ifndef TAU_BROKER_DIALECT_H_
#define TAU_BROKER_DIALECT_H_

#include "base/protos.h"
#include "base/status.h"

namespace tau {

// The two forms of the plugin contract. They differ in the Protobuf package, and in the numbers of
// StatusWidget.State.
enum class Dialect { kProto, kTauPluginV1 };

constexpr const char* PackageOf(Dialect dialect) {
  return dialect == Dialect::kProto ? "proto" : "tau.plugin.v1";
}

// Checks a view against the limits, and gives it the numbering of tau.plugin.v1.
absl::Status AdoptView(wire::View& view, Dialect dialect);

}  // namespace tau

#endif  // TAU_BROKER_DIALECT_H_
