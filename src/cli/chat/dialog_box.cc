#include "cli/chat/dialog_box.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "cli/chat/completion.h"
#include "cli/present.h"

namespace tau::cli {
namespace {

using render::Line;
using render::Lines;
using wire::Question;

constexpr int kMostChoicesShown = 10;

const char* DialogKeysHint(Question::Kind kind) {
  if (kind == Question::KIND_CONFIRM) return "y/n · enter to choose · esc to cancel";
  if (kind == Question::KIND_SELECT) return "type to filter · enter to choose · esc to cancel";
  return "enter to send · esc to cancel";
}

}  // namespace

// A confirmation starts on No, so that an Enter meant for the prompt approves nothing.
DialogBox::DialogBox(api::Dialog dialog)
    : dialog_(std::move(dialog)), selected_(kind() == Question::KIND_CONFIRM ? 1 : 0) {}

std::vector<std::string> DialogBox::Choices() const {
  if (kind() == Question::KIND_CONFIRM) return {"Yes", "No"};
  const std::string filter = absl::AsciiStrToLower(editor_.text());
  std::vector<std::string> choices;
  for (const std::string& option : dialog_.question().options()) {
    if (absl::StrContains(absl::AsciiStrToLower(option), filter)) choices.push_back(option);
  }
  return choices;
}

wire::AskResponse DialogBox::Answer() const {
  wire::AskResponse answer;
  if (kind() == Question::KIND_CONFIRM) {
    answer.set_confirmed(selected_ == 0);
  } else {
    answer.set_value(kind() == Question::KIND_SELECT ? Choices()[selected_] : editor_.text());
  }
  return answer;
}

std::optional<wire::AskResponse> DialogBox::Handle(const Key& key) {
  const int choices = static_cast<int>(Choices().size());
  if (key.name == "escape" || key.name == "ctrl+c") {
    wire::AskResponse answer;
    answer.set_canceled(true);
    return answer;
  }
  if (key.name == "enter") {
    if (choices > 0 || kind() != Question::KIND_SELECT) return Answer();
  } else if (key.name == "pageup" || key.name == "pagedown") {
    scroll_ += key.name == "pageup" ? -page_ : page_;
  } else if (choices > 0 && (key.name == "down" || key.name == "tab" || key.name == "ctrl+n")) {
    selected_ = (selected_ + 1) % choices;
  } else if (choices > 0 && (key.name == "up" || key.name == "shift+tab" || key.name == "ctrl+p")) {
    selected_ = (selected_ + choices - 1) % choices;
  } else if (kind() == Question::KIND_CONFIRM) {
    const std::string letter = absl::AsciiStrToLower(key.name);
    if (letter != "y" && letter != "n") return std::nullopt;
    selected_ = letter == "y" ? 0 : 1;
    return Answer();
  } else if (editor_.Handle(key)) {
    selected_ = 0;
  }
  return std::nullopt;
}

Frame DialogBox::DrawAnswerArea(int width, int max_rows) {
  if (kind() == Question::KIND_INPUT) {
    return editor_.Draw(Line("❯ ", Bold(render::kAccent)), dialog_.question().placeholder(), width,
                        max_rows);
  }
  Frame frame;
  if (!editor_.text().empty()) frame = editor_.Draw(Line("Filter: ", render::kMuted), "", width, 1);
  Lines items;
  for (const std::string& choice : Choices()) items.emplace_back(choice);
  frame.Add(items.empty() ? Lines{Line("  Nothing matches.", render::kMuted)}
                          : MenuLines(items, selected_, width, max_rows));
  return frame;
}

// What the user approves must be readable in full, so long details scroll and are never cut.
Lines DialogBox::DrawDetails(int width, int max_rows) {
  Lines details = render::TextLines(dialog_.question().title(), render::kBold);
  Append(details, DialogDetails(dialog_));
  details = WrapAll(details, width);
  const int total = static_cast<int>(details.size());
  if (total <= max_rows) return details;
  page_ = std::max(max_rows - 1, 1);
  scroll_ = std::clamp(scroll_, 0, total - page_);
  Lines page(details.begin() + scroll_, details.begin() + scroll_ + page_);
  page.emplace_back(
      absl::StrCat("lines ", scroll_ + 1, "-", scroll_ + page_, " of ", total, " · pgup/pgdn"),
      render::kWarn);
  return page;
}

Frame DialogBox::Draw(int width, int max_rows) {
  constexpr int kBorderAndHintRows = 4;
  const int interior = render::FrameInterior(width);
  Frame answer = DrawAnswerArea(interior, std::clamp(max_rows / 2, 2, kMostChoicesShown));
  Frame body{DrawDetails(interior, std::max(max_rows - answer.height() - kBorderAndHintRows, 1))};
  body.lines.emplace_back();
  body.Add(std::move(answer));
  body.lines.emplace_back(DialogKeysHint(kind()), render::kMuted);
  const Line title(dialog_.plugin().empty() ? "" : dialog_.plugin() + " asks", render::kAccent);
  Frame box{render::Frame(title, body.lines, width, render::kAccent)};
  if (body.cursor) box.cursor = {body.cursor->row + 1, body.cursor->column + 2};
  return box;
}

}  // namespace tau::cli
