#ifndef TAU_COORDINATOR_PLUGIN_GATEWAY_H_
#define TAU_COORDINATOR_PLUGIN_GATEWAY_H_

#include <memory>

#include "coordinator/plugin_services.h"
#include "coordinator/sessions.h"

namespace tau {

// Routes plugins' calls to the sessions that they concern. `sessions` outlives it.
std::unique_ptr<PluginServices> NewPluginGateway(Sessions& sessions);

// Offers a frontend's input to the plugins that draw in the session or have asked for its keys.
wire::UiInputResponse ForwardUiInput(Sessions& sessions, Session& session,
                                     const wire::UiInput& input, std::stop_token stop);

}  // namespace tau

#endif  // TAU_COORDINATOR_PLUGIN_GATEWAY_H_
