#ifndef TAU_COORDINATOR_PLUGIN_GATEWAY_H_
#define TAU_COORDINATOR_PLUGIN_GATEWAY_H_

#include <memory>

#include "coordinator/plugin_services.h"
#include "coordinator/sessions.h"

namespace tau {

// Routes plugins' calls to the sessions that they concern. `sessions` outlives it.
std::unique_ptr<PluginServices> NewPluginGateway(Sessions& sessions);

}  // namespace tau

#endif  // TAU_COORDINATOR_PLUGIN_GATEWAY_H_
