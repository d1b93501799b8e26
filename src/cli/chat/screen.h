#ifndef TAU_CLI_CHAT_SCREEN_H_
#define TAU_CLI_CHAT_SCREEN_H_

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "cli/chat/frame.h"
#include "cli/chat/terminal.h"
#include "render/ansi.h"

namespace tau::cli {

// Draws the chat within the terminal's own scrollback. Blocks are printed once and scroll away;
// below them is the live area, of which only changed rows are written again. Each drawing is one
// write, so nothing flickers.
class Screen {
 public:
  // Gives a block's lines at a width.
  using Block = std::function<render::Lines(int)>;

  Screen(Terminal& terminal, render::Palette palette);

  // The block appears with the next Draw.
  void Print(Block block) { waiting_.push_back(std::move(block)); }
  // A frame that is too tall loses rows at its top.
  void Draw(Frame live);
  // Covers everything, until the next Draw.
  void DrawCover(Frame frame);
  // Takes the live area away, and leaves the cursor below the last block.
  void Release();
  // The next Draw clears the screen first.
  void Clear();

  // A terminal rewraps its rows when it is resized. To draw them properly, the screen asks where
  // the cursor now is. Until the answer comes or its deadline passes, Draw does nothing.
  void NoteResize();
  void NoteCursorRow(int row);
  absl::Time answer_deadline() const { return answer_deadline_; }

  TerminalSize size() const { return size_; }

 private:
  struct Shown {
    Block block;
    std::vector<int> widths;
  };
  struct Row {
    std::string codes;
    int width;
  };

  int RewrappedHeight(int width) const;
  void Reclaim(int cursor_row);
  std::string PrintWaiting();
  std::string Paint(const Frame& frame, std::vector<Row>& rows, Cursor& cursor) const;
  void Send(const std::string& codes, bool show_cursor);

  Terminal& terminal_;
  const render::Palette palette_;
  TerminalSize size_;
  std::deque<Block> waiting_;
  // The last paragraphs that were printed: those that may still be in sight.
  std::deque<Shown> recent_;
  std::vector<Row> live_;
  Cursor cursor_;
  // Goes before the next drawing.
  std::string erasure_;
  bool cursor_shown_ = true;

  std::optional<std::vector<Row>> cover_;
  Cursor cover_cursor_;

  bool rewrapped_ = false;
  int answers_due_ = 0;
  absl::Time answer_deadline_ = absl::InfiniteFuture();
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_SCREEN_H_
