#include <google/protobuf/stubs/logging.h>

#include <cstdio>
#include <cstdlib>

#include "absl/synchronization/mutex.h"
#include "cli/command.h"
#include "cli/commands/commands.h"

namespace tau::cli {
namespace {

// In the order of the help.
void DeclareCommands(Command root) {
  AddChatCommand(root);
  AddRunCommands(root);
  AddListCommands(root);
  AddPluginCommands(root);
  AddSessionCommands(root);
  AddTraceCommand(root);
  AddLogsCommand(root);
  AddMcpCommand(root);
  AddDaemonCommands(root);
  AddReferenceCommands(root);
  root.Footer(
      "Commands start the daemon when they need it. `tauctl COMMAND --help` says more about one.\n"
      "Exit status: 0 done, 1 the work failed, 2 bad usage, 130 interrupted.");
}

}  // namespace
}  // namespace tau::cli

int main(int argc, char** argv) {
  // Debian builds Abseil with this debugging aid on, and it slows every lock in gRPC.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // Protobuf would complain of an argument that is not UTF-8 ahead of taud's clearer answer.
  google::protobuf::SetLogHandler(nullptr);
  const int status = tau::cli::RunCommandLine(argc, argv, tau::cli::DeclareCommands);
  std::fflush(nullptr);
  // gRPC's threads still run, so static objects must not be destroyed under them.
  std::quick_exit(status);
}
