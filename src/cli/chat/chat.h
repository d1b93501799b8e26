#ifndef TAU_CLI_CHAT_CHAT_H_
#define TAU_CLI_CHAT_CHAT_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/chat/dialog_box.h"
#include "cli/chat/key_relay.h"
#include "cli/chat/outbox.h"
#include "cli/chat/pager.h"
#include "cli/chat/prompt.h"
#include "cli/chat/screen.h"
#include "cli/chat/scrollback.h"
#include "cli/chat/session_link.h"
#include "cli/chat/session_state.h"
#include "cli/chat/terminal.h"
#include "cli/context.h"
#include "cli/main_loop.h"

namespace tau::cli {

// The terminal frontend. It routes events and keys to its parts and draws them, all on the thread
// that calls Run. chat.cc follows the session, and chat_input.cc acts on the user's keys.
class Chat {
 public:
  Chat(const Context& context, api::AttachRequest request);

  // Returns when the user leaves. `first_prompt` is sent at once, unless it is empty.
  absl::Status Run(const std::string& first_prompt);

 private:
  // How the user leaves: closing the session, or keeping it open to come back to.
  enum class Exit { kQuit, kDetach };

  // A user who has pressed a key this recently may not have noticed a dialog opening.
  static constexpr absl::Duration kTypingPause = absl::Milliseconds(500);

  absl::Status Join(const api::AttachRequest& request);
  absl::Status Switch(const std::string& reason, const std::string& session_id);
  void OnEvent(const absl::StatusOr<api::Event>& event);
  void OnSubmitted(const std::string& text, const absl::StatusOr<api::SubmitResponse>& reply);
  void ListPluginsAndCommands();
  void ShowNextDialog();
  void Report(const absl::Status& status);
  // Gives the time at which to draw again, though nothing has happened.
  absl::Time Draw();
  Frame DrawInput();
  void Finish();

  void ReadKeys();
  void OnKeys(std::vector<Key> keys);
  void Act(const Key& key);
  void Interrupt();
  void AnswerDialog(const Key& key);
  void Send(const Prompt::Submission& submission);
  void CancelWork();
  void GiveBack(const std::vector<std::string>& texts);
  void OpenPager();
  void Choose(const std::string& title, const std::vector<std::string>& options,
              std::function<void(size_t)> chosen);
  void ChooseSession();
  void ChooseFromHistory();
  bool busy() const { return state_.busy_since || !outbox_.empty(); }

  const api::AttachRequest request_;
  Terminal terminal_;
  Screen screen_;
  MainLoop loop_;
  SessionLink link_;
  SessionState state_;
  Scrollback scrollback_;
  Prompt prompt_;
  KeyDecoder decoder_;
  KeyRelay relay_;
  Outbox outbox_;

  std::optional<Pager> pager_;
  std::optional<DialogBox> dialog_;
  // Set if the dialog is the chat's own.
  std::function<void(const std::string&)> on_choice_;
  std::vector<std::string> troubles_;
  // Counts the listings, so that an old one cannot replace a newer.
  int listings_ = 0;
  absl::Time last_input_;
  // Until then, a second Ctrl-C quits.
  absl::Time quit_armed_until_ = absl::InfinitePast();
  // Until then, keys are taken to have been meant for the prompt that a dialog replaced.
  absl::Time dialog_deaf_until_ = absl::InfinitePast();
  std::optional<Exit> exit_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_CHAT_H_
