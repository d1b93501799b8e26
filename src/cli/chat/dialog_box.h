#ifndef TAU_CLI_CHAT_DIALOG_BOX_H_
#define TAU_CLI_CHAT_DIALOG_BOX_H_

#include <optional>
#include <vector>

#include "base/protos.h"
#include "cli/chat/editor.h"

namespace tau::cli {

// One question that takes the prompt's place: a plugin's, or a choice that the chat itself offers.
class DialogBox {
 public:
  explicit DialogBox(api::Dialog dialog);

  // Gives the answer if the key settles it.
  std::optional<wire::AskResponse> Handle(const Key& key);
  Frame Draw(int width, int max_rows);
  const api::Dialog& dialog() const { return dialog_; }

 private:
  wire::Question::Kind kind() const { return dialog_.question().kind(); }
  // The options that match what has been typed.
  std::vector<std::string> Choices() const;
  wire::AskResponse Answer() const;
  Frame DrawAnswerArea(int width, int max_rows);
  render::Lines DrawDetails(int width, int max_rows);

  const api::Dialog dialog_;
  // The answer to an input, or the filter of a selection.
  Editor editor_;
  int selected_ = 0;
  // The first row that is shown of details that do not fit, and how many are.
  int scroll_ = 0;
  int page_ = 1;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_DIALOG_BOX_H_
