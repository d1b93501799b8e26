#ifndef TAU_CLI_AUTHOR_AUTHOR_H_
#define TAU_CLI_AUTHOR_AUTHOR_H_

// The subcommands of `tauctl plugin` that make, try, install and remove plugins.

#include "cli/command.h"

namespace tau::cli {

void AddNewCommand(Command plugin);
void AddEmitCommand(Command plugin);
void AddInstallCommand(Command plugin);
void AddRemoveCommand(Command plugin);

// Reloads, and prints the notices.
absl::StatusOr<api::ReloadResponse> ReloadAfterChange(const Context& context, const Client& client);

}  // namespace tau::cli

#endif  // TAU_CLI_AUTHOR_AUTHOR_H_
