#ifndef TAU_CLI_CHAT_SESSION_STATE_H_
#define TAU_CLI_CHAT_SESSION_STATE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "base/protos.h"

namespace tau::cli {

// What is going on in a session now, as its events tell it.
struct SessionState {
  struct Tool {
    api::RunningTool call;
    absl::Time started;
    std::string status;
    // The end of what it has printed.
    std::string output;
  };

  void Apply(const api::Event& event, absl::Time now);
  bool HasSurface(wire::Surface::Placement placement) const;

  api::SessionInfo info;
  // Set while a turn runs.
  std::optional<absl::Time> busy_since;
  bool compacting = false;
  std::vector<Tool> tools;
  api::Queue queue;
  // Oldest first.
  std::vector<api::Dialog> dialogs;
  std::vector<api::Panel> panels;
  std::vector<api::PluginSurface> surfaces;
  wire::Keyboard keyboard;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_SESSION_STATE_H_
