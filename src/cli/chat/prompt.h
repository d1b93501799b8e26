#ifndef TAU_CLI_CHAT_PROMPT_H_
#define TAU_CLI_CHAT_PROMPT_H_

#include <optional>
#include <string>
#include <vector>

#include "base/protos.h"
#include "cli/chat/completion.h"
#include "cli/chat/editor.h"
#include "cli/chat/prompt_history.h"

namespace tau::cli {

// Where the user writes: an editor with history, and a menu that completes commands.
class Prompt {
 public:
  struct Submission {
    std::string text;
    wire::Delivery delivery;
  };

  explicit Prompt(std::string history_path) : history_(std::move(history_path)) {}

  // Gives the text if the key sends it. While `busy`, Tab sends it for after the turn.
  std::optional<Submission> Handle(const Key& key, bool busy);
  // False if the menu was not open.
  bool CloseMenu();
  // The text goes into the history, from where Up brings it back.
  void Discard();
  // Puts text that was not delivered before what has been typed since.
  void Restore(const std::string& undelivered);
  void SetCommands(api::ListCommandsResponse commands);

  const std::string& text() const { return editor_.text(); }
  const PromptHistory& history() const { return history_; }

  Frame Draw(string_view placeholder, int width, int max_rows);
  // Empty while the menu is closed.
  render::Lines DrawMenu(int width, int max_rows) const;

 private:
  bool HandleMenuKey(const Key& key);
  std::optional<Submission> Send(wire::Delivery delivery);
  void OpenMenu();

  Editor editor_;
  PromptHistory history_;
  api::ListCommandsResponse commands_;
  std::vector<Completion> menu_;
  // -1 while Enter is to send the text as it is.
  int selected_ = -1;
  // The text was typed, and neither recalled nor dismissed with Escape.
  bool completing_ = false;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_PROMPT_H_
