#ifndef TAU_COORDINATOR_EMIT_H_
#define TAU_COORDINATOR_EMIT_H_

#include <stop_token>

#include "coordinator/plugin.h"

namespace tau {

// Sends one made-up event to one of `plugins`, and blocks for its reply, which takes no effect.
absl::StatusOr<api::EmitEventResponse> EmitEvent(const PluginList& plugins,
                                                 const api::EmitEventRequest& request,
                                                 std::stop_token stop);

// A plausible event of this name, with every payload field filled.
wire::HandleEventRequest SampleEvent(const std::string& name, const std::string& session_id);

}  // namespace tau

#endif  // TAU_COORDINATOR_EMIT_H_
