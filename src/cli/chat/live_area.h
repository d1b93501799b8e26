#ifndef TAU_CLI_CHAT_LIVE_AREA_H_
#define TAU_CLI_CHAT_LIVE_AREA_H_

#include <string>
#include <vector>

#include "absl/time/time.h"
#include "cli/chat/frame.h"
#include "cli/chat/session_state.h"
#include "cli/chat/terminal.h"

namespace tau::cli {

// Spinners move on this often.
inline constexpr absl::Duration kAnimationStep = absl::Milliseconds(100);

// All that the chat shows below the finished transcript, and how it shares the screen's rows.
struct LiveArea {
  // With a plugin's main view, the frame fills the screen.
  Frame Draw() const;
  bool IsAnimated() const;

  const SessionState& session;
  TerminalSize size;
  absl::Time now;
  // The end of the reply that is streaming.
  render::Lines reply;
  // What is being waited for, such as `Thinking`, and since when. Empty when idle.
  std::string activity;
  absl::Time activity_since;
  // Sent, and not yet taken by the daemon.
  std::vector<std::string> unsent;
  // The prompt, or the dialog in its place.
  Frame input;
  render::Lines menu;
  // Each names a plugin and its state.
  std::vector<std::string> troubles;
  // Takes the status line's place.
  std::string hint;
};

// The plugins' panels, sidebar sections and slots, in full.
render::Lines PanelLines(const SessionState& session, int width);

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_LIVE_AREA_H_
