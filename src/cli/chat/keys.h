#ifndef TAU_CLI_CHAT_KEYS_H_
#define TAU_CLI_CHAT_KEYS_H_

#include <optional>
#include <string>
#include <vector>

#include "base/text.h"

namespace tau::cli {

// A key press, a paste, or the terminal's answer to a question.
struct Key {
  static constexpr char kPaste[] = "paste";
  static constexpr char kCursorReport[] = "cursor_report";

  // In Textual's spelling, which plugins expect: `a`, `slash`, `escape`, `shift+up`, `ctrl+o`.
  std::string name;
  // What the key types, or what was pasted. Empty for other keys.
  std::string text;
  // Of a cursor report: the cursor's row, from 0.
  int row = 0;
};

// Turns a terminal's bytes into keys, however they are split between reads.
class KeyDecoder {
 public:
  std::vector<Key> Feed(string_view bytes);

  // Escape starts other keys too. While this is true, call Flush if no more bytes come soon.
  bool undecided() const { return !pending_.empty() && !paste_; }
  std::vector<Key> Flush();

 private:
  // Each takes what it can from the front of `rest`, and returns false if it needs more bytes.
  bool TakeKey(string_view& rest, std::vector<Key>& keys);
  bool TakeSequence(string_view& rest, std::vector<Key>& keys);
  bool TakePaste(string_view& rest, std::vector<Key>& keys);

  std::string pending_;
  std::optional<std::string> paste_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_KEYS_H_
