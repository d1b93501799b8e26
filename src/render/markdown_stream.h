#ifndef TAU_RENDER_MARKDOWN_STREAM_H_
#define TAU_RENDER_MARKDOWN_STREAM_H_

#include <string>
#include <vector>

#include "base/text.h"

namespace tau::render {

// Cuts Markdown that is still arriving into pieces that later text cannot change, so that each is
// drawn once and only a short rest is drawn again. The pieces, drawn in order, look like the whole.
class MarkdownStream {
 public:
  struct Piece {
    std::string markdown;
    // It continues the list or code block before it, so no blank line goes between them.
    bool joined = false;
  };

  // Gives the pieces that `text` has settled.
  std::vector<Piece> Append(string_view text);
  const Piece& rest() const { return rest_; }
  // Settles the rest as it stands. What is appended later starts a new document.
  Piece TakeRest();
  // All that has been appended.
  const std::string& text() const { return text_; }

 private:
  enum class Cut { kNone, kBetweenBlocks, kWithinBlock };

  Cut CutBefore(string_view line) const;
  void Pass(string_view line);

  std::string text_;
  Piece rest_;
  // The whole lines of `rest_` that have been looked at: their length and their number.
  size_t scanned_ = 0;
  int lines_ = 0;
  bool after_blank_ = false;
  bool in_list_ = false;
  // The fence that opened the code block that is being read, and whether it stood in a list.
  std::string fence_;
  bool fence_indented_ = false;
};

}  // namespace tau::render

#endif  // TAU_RENDER_MARKDOWN_STREAM_H_
