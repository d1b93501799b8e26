#ifndef TAU_HOST_MANAGE_H_
#define TAU_HOST_MANAGE_H_

#include "host/fleet.h"

namespace tau {

// Carries out `tauctl plugin enable`, `disable`, `restart` and `pin`, and forgets a removed file.
// It counts as a load of the fleet.
absl::StatusOr<api::ManagePluginResponse> ManagePlugin(const api::ManagePluginRequest& request,
                                                       const HostConfig& config,
                                                       PluginMemory& memory, Fleet& fleet);

}  // namespace tau

#endif  // TAU_HOST_MANAGE_H_
