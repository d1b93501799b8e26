#include "cli/chat/editor.h"

#include <fcntl.h>
#include <histedit.h>

#include <algorithm>
#include <clocale>
#include <functional>
#include <map>

#include "absl/strings/str_split.h"

namespace tau::cli {
namespace {

// What libedit's Emacs mode takes for each key.
const std::map<std::string, string_view>& EditingKeys() {
  static const std::map<std::string, string_view> kKeys = {
      {"left", "\002"},   {"ctrl+b", "\002"},       {"right", "\006"},
      {"ctrl+f", "\006"}, {"backspace", "\010"},    {"delete", "\004"},
      {"ctrl+d", "\004"}, {"alt+left", "\033b"},    {"ctrl+left", "\033b"},
      {"alt+b", "\033b"}, {"alt+right", "\033f"},   {"ctrl+right", "\033f"},
      {"alt+f", "\033f"}, {"ctrl+w", "\033\010"},   {"alt+backspace", "\033\010"},
      {"alt+d", "\033d"}, {"ctrl+delete", "\033d"}, {"ctrl+k", "\013"},
      {"ctrl+u", "\025"}, {"ctrl+y", "\031"},       {"ctrl+t", "\024"},
      {"alt+u", "\033u"}, {"alt+l", "\033l"},       {"alt+c", "\033c"}};
  return kKeys;
}

int CountCharacters(string_view text) {
  return static_cast<int>(std::ranges::count_if(text, std::not_fn(IsUtf8Continuation)));
}

}  // namespace

Editor::Editor()
    // libedit edits only if it has a terminal to configure, so it gets one that nobody uses.
    : idle_terminal_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)),
      nowhere_(std::fopen("/dev/null", "r+e"), std::fclose) {
  std::setlocale(LC_CTYPE, "C.UTF-8");
  const int fd = idle_terminal_.get();
  engine_ = el_init_fd("tauctl", nowhere_.get(), nowhere_.get(), nowhere_.get(), fd, fd, fd);
  el_set(engine_, EL_EDITOR, "emacs");
  el_set(engine_, EL_BIND, "^D", "ed-delete-next-char", nullptr);
  el_set(engine_, EL_CLIENTDATA, this);
  el_set(engine_, EL_GETCFN, NextCommandCharacter);
  // Each el_wgets then carries out one command.
  el_set(engine_, EL_UNBUFFERED, 1);
}

Editor::~Editor() { el_end(engine_); }

int Editor::NextCommandCharacter(editline* engine, wchar_t* character) {
  Editor* editor = nullptr;
  el_get(engine, EL_CLIENTDATA, &editor);
  if (editor->command_.empty()) return 0;
  *character = static_cast<unsigned char>(editor->command_.front());
  editor->command_.remove_prefix(1);
  return 1;
}

bool Editor::Handle(const Key& key) {
  if (key.name == "up" || key.name == "ctrl+p") return MoveVertically(-1);
  if (key.name == "down" || key.name == "ctrl+n") return MoveVertically(1);
  if (!key.text.empty()) {
    Insert(key.text);
  } else if (key.name == "home" || key.name == "ctrl+a") {
    MoveTo(string_view(text_).substr(0, cursor_).rfind('\n') + 1);
  } else if (key.name == "end" || key.name == "ctrl+e") {
    MoveTo(std::min(text_.find('\n', cursor_), text_.size()));
  } else if (const auto command = EditingKeys().find(key.name); command != EditingKeys().end()) {
    RunCommand(command->second);
  } else {
    return false;
  }
  return true;
}

void Editor::Insert(string_view text) {
  el_insertstr(engine_, Printable(text).c_str());
  ReadBack();
}

void Editor::SetText(string_view text) {
  const std::string replacement(text);
  MoveTo(text_.size());
  el_deletestr(engine_, CountCharacters(text_));
  Insert(replacement);
}

void Editor::RunCommand(string_view keys) {
  command_ = keys;
  int length = 0;
  el_wgets(engine_, &length);
  ReadBack();
}

void Editor::MoveTo(size_t offset) {
  const string_view text = text_;
  el_cursor(engine_,
            CountCharacters(text.substr(0, offset)) - CountCharacters(text.substr(0, cursor_)));
  cursor_ = offset;
}

void Editor::ReadBack() {
  const LineInfo* line = el_line(engine_);
  text_.assign(line->buffer, line->lastchar);
  cursor_ = line->cursor - line->buffer;
}

bool Editor::MoveVertically(int step) {
  const std::vector<Row> rows = Rows();
  const int from = CursorRow(rows);
  if (from + step < 0 || from + step >= std::ssize(rows)) return false;
  const int column = LineOf(rows[from].begin, cursor_).width();
  const Row& to = rows[from + step];
  MoveTo(to.begin + (column == 0 ? 0 : LineOf(to.begin, to.end).Fold(column)[0].text().size()));
  return true;
}

render::Line Editor::LineOf(size_t begin, size_t end) const {
  return render::Line(string_view(text_).substr(begin, end - begin));
}

std::vector<Editor::Row> Editor::Rows() const {
  std::vector<Row> rows;
  size_t line_start = 0;
  for (const string_view source : absl::StrSplit(text_, '\n')) {
    // The text is printable already, so the line's bytes match the source's one for one.
    const render::Line line(source);
    const std::string shown = line.text();
    size_t at = 0;
    for (const render::Line& row : line.Wrap(text_width_)) {
      const std::string part = row.text();
      const size_t begin = shown.find(part, at);
      at = begin + part.size();
      rows.push_back({line_start + begin, line_start + at});
    }
    line_start += source.size() + 1;
  }
  return rows;
}

int Editor::CursorRow(const std::vector<Row>& rows) const {
  return static_cast<int>(std::ranges::upper_bound(rows, cursor_, {}, &Row::begin) - rows.begin()) -
         1;
}

Frame Editor::Draw(const render::Line& marker, string_view placeholder, int width, int max_rows) {
  // The last column is kept for the cursor.
  text_width_ = std::max(width - marker.width() - 1, 1);
  if (text_.empty()) {
    return {{render::Line(marker).Add(placeholder, render::kMuted).Truncate(width)},
            Cursor{0, marker.width()}};
  }
  const std::vector<Row> rows = Rows();
  const int total = static_cast<int>(rows.size());
  const int shown = std::clamp(max_rows, 1, total);
  const int cursor_row = CursorRow(rows);
  const int first = std::clamp(cursor_row - shown / 2, 0, total - shown);
  Frame frame;
  for (int i = first; i < first + shown; ++i) {
    render::Line& line = frame.lines.emplace_back(i == 0 ? marker : render::Line());
    if (i == first && i > 0) {
      line.Add("↑", render::kMuted);
    } else if (i == first + shown - 1 && i + 1 < total && i > 0) {
      line.Add("↓", render::kMuted);
    }
    line.PadTo(marker.width()).Add(LineOf(rows[i].begin, rows[i].end));
  }
  const int column = std::min(LineOf(rows[cursor_row].begin, cursor_).width(), text_width_);
  frame.cursor = {cursor_row - first, marker.width() + column};
  return frame;
}

}  // namespace tau::cli
