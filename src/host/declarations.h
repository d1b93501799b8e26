#ifndef TAU_HOST_DECLARATIONS_H_
#define TAU_HOST_DECLARATIONS_H_

// The defaults and the limits for what a plugin declares. An error is a clause about the plugin.

#include <string>

#include "coordinator/plugin.h"

namespace tau {

template <typename Item>
using Repeated = google::protobuf::RepeatedPtrField<Item>;

absl::Status CheckPluginName(const std::string& name);

absl::Status SetCapabilities(PluginInfo& info, const Repeated<std::string>& capabilities);
// Without the capability `commands`, it sets none.
absl::Status SetCommands(PluginInfo& info, const Repeated<wire::Command>& commands);
absl::Status SetTools(PluginInfo& info, const Repeated<wire::ToolDefinition>& tools);
absl::Status SetDocs(PluginInfo& info, const std::string& docs);

bool SameDeclarations(const PluginInfo& one, const PluginInfo& other);

}  // namespace tau

#endif  // TAU_HOST_DECLARATIONS_H_
