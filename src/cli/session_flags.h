#ifndef TAU_CLI_SESSION_FLAGS_H_
#define TAU_CLI_SESSION_FLAGS_H_

#include <string>
#include <vector>

#include "cli/command.h"

namespace tau::cli {

// The flags that say which session a command works in, and what that session loads.
struct SessionFlags {
  void AddExtensionFlags(Command& command);
  // --session and --continue.
  void AddResumeFlags(Command& command);
  void AddModelFlags(Command& command);

  // With `ephemeral`, a new session is not stored.
  absl::StatusOr<api::AttachRequest> ToRequest(const Context& context, bool ephemeral) const;

  std::vector<std::string> extensions;
  bool project_extensions = false;
  bool no_extensions = false;
  std::string session;
  bool continue_latest = false;
  std::string provider;
  std::string model;
};

}  // namespace tau::cli

#endif  // TAU_CLI_SESSION_FLAGS_H_
