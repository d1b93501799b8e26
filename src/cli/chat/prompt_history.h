#ifndef TAU_CLI_CHAT_PROMPT_HISTORY_H_
#define TAU_CLI_CHAT_PROMPT_HISTORY_H_

#include <optional>
#include <string>
#include <vector>

namespace tau::cli {

// What the user has sent, in a file of one JSON string a line that several chats may share. It is a
// convenience: where the file cannot be read or written, the history lasts for this chat alone.
class PromptHistory {
 public:
  explicit PromptHistory(std::string path);

  void Add(const std::string& text);
  // Steps to an older entry (-1) or a newer one (1). Past the newest is `current` as it was when
  // the stepping began. Gives nothing at either end.
  std::optional<std::string> Step(int direction, const std::string& current);
  // The next Step starts from the newest again.
  void Rewind() { position_ = entries_.size(); }
  // Oldest first.
  const std::vector<std::string>& entries() const { return entries_; }

 private:
  const std::string path_;
  std::vector<std::string> entries_;
  size_t position_ = 0;
  std::string draft_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_PROMPT_HISTORY_H_
