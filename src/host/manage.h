#ifndef TAU_HOST_MANAGE_H_
#define TAU_HOST_MANAGE_H_

#include "host/fleet.h"

namespace tau {

// The file of the plugin that the user calls `wanted`: its file, its name, or its file without
// `tau-plugin-`.
absl::StatusOr<std::string> FindPluginFile(const std::string& wanted, const HostConfig& config,
                                           const PluginMemory& memory, const Fleet& fleet);

// Carries out `tauctl plugin enable`, `disable`, `restart` and `pin`, and forgets a removed file.
// It counts as a load of the fleet.
absl::StatusOr<api::ManagePluginResponse> ManagePlugin(const api::ManagePluginRequest& request,
                                                       const HostConfig& config,
                                                       PluginMemory& memory, Fleet& fleet);

}  // namespace tau

#endif  // TAU_HOST_MANAGE_H_
