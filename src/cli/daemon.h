#ifndef TAU_CLI_DAEMON_H_
#define TAU_CLI_DAEMON_H_

// Finds, starts and stops the daemon of a config directory.

#include "base/paths.h"
#include "base/status.h"
#include "cli/client.h"

namespace tau::cli {

struct RunningDaemon {
  Client client;
  api::StatusResponse status;
};

// Unavailable if no daemon runs, or it is stopping.
absl::StatusOr<RunningDaemon> FindDaemon(const Paths& paths);

// Starts the taud beside this program unless one runs. It waits for one that another client is
// starting, and for one that is stopping to go.
absl::StatusOr<RunningDaemon> FindOrStartDaemon(const Paths& paths);

// Returns when the daemon has gone.
absl::Status StopDaemon(const Paths& paths, const RunningDaemon& daemon);

// Empty when the daemon has this program's version; otherwise it says what to do.
std::string VersionWarning(const api::StatusResponse& status);

}  // namespace tau::cli

#endif  // TAU_CLI_DAEMON_H_
