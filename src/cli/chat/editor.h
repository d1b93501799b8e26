#ifndef TAU_CLI_CHAT_EDITOR_H_
#define TAU_CLI_CHAT_EDITOR_H_

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/unique_fd.h"
#include "cli/chat/frame.h"
#include "cli/chat/keys.h"

struct editline;

namespace tau::cli {

// Text that is being typed, of any number of lines. libedit holds it and carries out the Emacs
// keys. It is never given the user's terminal: the chat reads the keys and draws the text.
class Editor {
 public:
  Editor();
  ~Editor();
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;

  // False if the key is not for editing, or is Up on the first row or Down on the last.
  bool Handle(const Key& key);
  void Insert(string_view text);
  // Leaves the cursor at the end.
  void SetText(string_view text);
  const std::string& text() const { return text_; }
  bool at_end() const { return cursor_ == text_.size(); }

  // The rows around the cursor, with `marker` before the first. `placeholder` shows while empty.
  Frame Draw(const render::Line& marker, string_view placeholder, int width, int max_rows);

 private:
  // A range of `text_` that is drawn on one row.
  struct Row {
    size_t begin;
    size_t end;
  };

  static int NextCommandCharacter(editline* engine, wchar_t* character);
  void RunCommand(string_view keys);
  void MoveTo(size_t offset);
  bool MoveVertically(int step);
  void ReadBack();
  std::vector<Row> Rows() const;
  int CursorRow(const std::vector<Row>& rows) const;
  render::Line LineOf(size_t begin, size_t end) const;

  UniqueFd idle_terminal_;
  std::unique_ptr<FILE, int (*)(FILE*)> nowhere_;
  editline* engine_;
  string_view command_;
  // Copies of the engine's text and cursor, in UTF-8 and bytes.
  std::string text_;
  size_t cursor_ = 0;
  // As last drawn.
  int text_width_ = 80;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_EDITOR_H_
