#include "cli/chat/screen.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace tau::cli {
namespace {

constexpr absl::Duration kAnswerPatience = absl::Milliseconds(500);
constexpr size_t kRecentParagraphs = 200;

constexpr char kAskForCursor[] = "\x1b[6n";
constexpr char kEraseRow[] = "\x1b[2K";
// From the top left corner, tmux would take a plain "erase below" for a `clear`, and save the rows.
constexpr char kEraseFromRow[] = "\x1b[2K\x1b[C\x1b[J\r";
constexpr char kEraseScreen[] = "\x1b[H\x1b[2J";

// Moves to the start of the row that is `rows` further down, which exists.
std::string MoveRows(int rows) {
  return rows == 0 ? "\r" : absl::StrCat("\r\x1b[", std::abs(rows), rows < 0 ? "A" : "B");
}

void FitFrame(Frame& frame, TerminalSize size) {
  if (frame.lines.empty()) frame.lines.emplace_back();
  const int excess = std::max(frame.height() - size.rows, 0);
  frame.lines.erase(frame.lines.begin(), frame.lines.begin() + excess);
  if (frame.cursor && frame.cursor->row < excess) frame.cursor.reset();
  if (frame.cursor) frame.cursor->row -= excess;
  for (render::Line& line : frame.lines) line = line.Truncate(size.columns);
}

// Each but the first starts with a blank line.
std::vector<render::Lines> Paragraphs(render::Lines lines) {
  std::vector<render::Lines> paragraphs;
  for (render::Line& line : lines) {
    if (paragraphs.empty() || line.empty()) paragraphs.emplace_back();
    paragraphs.back().push_back(std::move(line));
  }
  return paragraphs;
}

// At a width where the block has other paragraphs, this one stays as it was drawn.
Screen::Block ParagraphOf(const std::shared_ptr<Screen::Block>& block,
                          const std::vector<render::Lines>& drawn, size_t index) {
  return [block, index, count = drawn.size(), before = drawn[index]](int width) {
    const std::vector<render::Lines> paragraphs = Paragraphs((*block)(width));
    return paragraphs.size() == count ? paragraphs[index] : before;
  };
}

}  // namespace

Screen::Screen(Terminal& terminal, render::Palette palette)
    : terminal_(terminal), palette_(palette), size_(terminal.size()) {}

void Screen::Draw(Frame live) {
  if (cover_) {
    cover_.reset();
    terminal_.UseAlternateScreen(false);
    if (rewrapped_) NoteResize();
  }
  if (rewrapped_) {
    if (absl::Now() < answer_deadline_) return;
    Reclaim(0);
  }
  FitFrame(live, size_);
  std::string codes = std::exchange(erasure_, "");
  codes += PrintWaiting();
  codes += Paint(live, live_, cursor_);
  Send(codes, live.cursor.has_value());
}

void Screen::DrawCover(Frame frame) {
  std::string codes;
  terminal_.UseAlternateScreen(true);
  if (!cover_ || cover_->empty()) {
    cover_.emplace();
    cover_cursor_ = {};
    codes = kEraseScreen;
  }
  FitFrame(frame, size_);
  codes += Paint(frame, *cover_, cover_cursor_);
  Send(codes, frame.cursor.has_value());
}

void Screen::Release() {
  cover_.reset();
  terminal_.UseAlternateScreen(false);
  if (rewrapped_) Reclaim(0);
  Draw({.cursor = Cursor{}});
  live_.clear();
  recent_.clear();
}

void Screen::Clear() {
  if (cover_) return cover_->clear();
  erasure_ = kEraseScreen;
  live_.clear();
  recent_.clear();
  cursor_ = {};
}

void Screen::NoteResize() {
  size_ = terminal_.size();
  rewrapped_ = true;
  if (cover_) {
    answer_deadline_ = absl::InfiniteFuture();
    return cover_->clear();
  }
  terminal_.Write(kAskForCursor);
  ++answers_due_;
  answer_deadline_ = absl::Now() + kAnswerPatience;
}

void Screen::NoteCursorRow(int row) {
  if (answers_due_ == 0) return;
  --answers_due_;
  if (answers_due_ == 0 && !cover_) Reclaim(row);
}

int Screen::RewrappedHeight(int width) const {
  return std::max((width + size_.columns - 1) / size_.columns, 1);
}

// Erases the live area, and the paragraphs that are wholly in sight so that they are printed anew.
void Screen::Reclaim(int cursor_row) {
  int rows_up = 0;
  for (int row = 0; row < cursor_.row; ++row) rows_up += RewrappedHeight(live_[row].width);
  if (!live_.empty()) {
    rows_up +=
        std::min(cursor_.column / size_.columns, RewrappedHeight(live_[cursor_.row].width) - 1);
  }
  while (!recent_.empty()) {
    int height = 0;
    for (const int width : recent_.back().widths) height += RewrappedHeight(width);
    if (rows_up + height > cursor_row) break;
    rows_up += height;
    waiting_.push_front(std::move(recent_.back().block));
    recent_.pop_back();
  }
  erasure_ += MoveRows(-rows_up) + kEraseFromRow;
  live_.clear();
  cursor_ = {};
  rewrapped_ = false;
  answers_due_ = 0;
  answer_deadline_ = absl::InfiniteFuture();
}

std::string Screen::PrintWaiting() {
  if (waiting_.empty()) return "";
  std::string codes = MoveRows(-cursor_.row);
  size_t printed = 0;
  for (const Block& block : std::exchange(waiting_, {})) {
    const std::vector<render::Lines> paragraphs = Paragraphs(block(size_.columns));
    const auto shared = std::make_shared<Block>(block);
    for (size_t i = 0; i < paragraphs.size(); ++i) {
      Shown& shown = recent_.emplace_back();
      shown.block = paragraphs.size() == 1 ? block : ParagraphOf(shared, paragraphs, i);
      for (const render::Line& line : render::FoldAll(paragraphs[i], size_.columns)) {
        absl::StrAppend(&codes, kEraseRow, ToAnsi(line, palette_), "\r\n");
        shown.widths.push_back(line.width());
        ++printed;
      }
      if (recent_.size() > kRecentParagraphs) recent_.pop_front();
    }
  }
  // The blocks have taken the place of the live area's first rows.
  live_.erase(live_.begin(), live_.begin() + std::min(printed, live_.size()));
  cursor_ = {};
  return codes;
}

// Turns `rows`, among which the cursor stands, into the frame.
std::string Screen::Paint(const Frame& frame, std::vector<Row>& rows, Cursor& cursor) const {
  std::string codes;
  int at = cursor.row;
  const auto move_to = [&](int row) { codes += MoveRows(row - std::exchange(at, row)); };
  for (int row = 0; row < frame.height(); ++row) {
    Row wanted{ToAnsi(frame.lines[row], palette_), frame.lines[row].width()};
    if (row == std::ssize(rows)) {
      // A line feed scrolls if it must, which a cursor movement would not.
      move_to(std::max(row - 1, 0));
      if (std::exchange(at, row) < row) codes += "\n";
      rows.emplace_back();
    } else if (rows[row].codes == wanted.codes) {
      continue;
    } else {
      move_to(row);
    }
    absl::StrAppend(&codes, kEraseRow, wanted.codes);
    rows[row] = std::move(wanted);
  }
  if (std::ssize(rows) > frame.height()) {
    move_to(frame.height());
    codes += kEraseFromRow;
    rows.resize(frame.height());
  }
  const Cursor target = frame.cursor.value_or(Cursor{frame.height() - 1, 0});
  if (codes.empty() && target == cursor) return codes;
  move_to(target.row);
  if (target.column > 0) absl::StrAppend(&codes, "\x1b[", target.column, "C");
  cursor = target;
  return codes;
}

void Screen::Send(const std::string& codes, bool show_cursor) {
  if (std::exchange(cursor_shown_, show_cursor) == show_cursor && codes.empty()) return;
  // Synchronized, with the cursor hidden. Wrapping is off, so that a terminal that measures some
  // character differently cannot push the rows out of step.
  terminal_.Write(absl::StrCat("\x1b[?2026h\x1b[?25l\x1b[?7l", codes, "\x1b[?7h",
                               show_cursor ? "\x1b[?25h" : "", "\x1b[?2026l"));
}

}  // namespace tau::cli
