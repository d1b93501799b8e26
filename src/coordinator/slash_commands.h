#ifndef TAU_COORDINATOR_SLASH_COMMANDS_H_
#define TAU_COORDINATOR_SLASH_COMMANDS_H_

#include <stop_token>
#include <vector>

#include "coordinator/commands.h"
#include "coordinator/sessions.h"

namespace tau {

// The built-in commands, then those of `plugins`.
std::vector<wire::Command> ListCommands(const PluginList& plugins);

// Takes a prompt or a slash command for a session that is open. See Submit in control.proto.
absl::StatusOr<api::SubmitResponse> SubmitText(Sessions& sessions, Session& session,
                                               const api::SubmitRequest& request,
                                               std::stop_token stop);

}  // namespace tau

#endif  // TAU_COORDINATOR_SLASH_COMMANDS_H_
