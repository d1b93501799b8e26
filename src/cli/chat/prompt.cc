#include "cli/chat/prompt.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace tau::cli {

std::optional<Prompt::Submission> Prompt::Handle(const Key& key, bool busy) {
  if (!menu_.empty() && HandleMenuKey(key)) return std::nullopt;
  const std::string before = text();
  if (key.name == "enter" && editor_.at_end() && before.ends_with('\\')) {
    editor_.SetText(before.substr(0, before.size() - 1) + "\n");
  } else if (key.name == "enter") {
    if (!menu_.empty() && selected_ >= 0) editor_.SetText(menu_[selected_].text);
    return Send(wire::DELIVERY_STEER);
  } else if (key.name == "tab" && busy) {
    return Send(wire::DELIVERY_FOLLOW_UP);
  } else if (key.name == "ctrl+j" || key.name == "alt+enter" || key.name == "shift+enter") {
    editor_.Insert("\n");
  } else if (!editor_.Handle(key)) {
    const bool older = key.name == "up" || key.name == "ctrl+p";
    if (!older && key.name != "down" && key.name != "ctrl+n") return std::nullopt;
    if (const auto recalled = history_.Step(older ? -1 : 1, before)) editor_.SetText(*recalled);
    CloseMenu();
    return std::nullopt;
  }
  if (text() != before) OpenMenu();
  return std::nullopt;
}

bool Prompt::HandleMenuKey(const Key& key) {
  const int size = static_cast<int>(menu_.size());
  if (key.name == "down" || key.name == "ctrl+n") {
    selected_ = (selected_ + 1) % size;
  } else if (key.name == "up" || key.name == "ctrl+p" || key.name == "shift+tab") {
    selected_ = (std::max(selected_, 0) + size - 1) % size;
  } else if (key.name == "tab") {
    editor_.SetText(menu_[std::max(selected_, 0)].text + " ");
    OpenMenu();
  } else {
    return false;
  }
  return true;
}

void Prompt::OpenMenu() {
  completing_ = true;
  menu_ = Complete(commands_.commands(), text());
  // After a command's name comes either a subcommand or an argument, and Enter must not turn
  // `/greet p` into `/greet panel`.
  selected_ = text().find(' ') == std::string::npos ? 0 : -1;
}

bool Prompt::CloseMenu() {
  completing_ = false;
  return !std::exchange(menu_, {}).empty();
}

std::optional<Prompt::Submission> Prompt::Send(wire::Delivery delivery) {
  Submission submission{std::string(absl::StripTrailingAsciiWhitespace(text())), delivery};
  Discard();
  if (submission.text.empty()) return std::nullopt;
  return submission;
}

void Prompt::Discard() {
  const string_view kept = absl::StripTrailingAsciiWhitespace(text());
  if (!kept.empty()) history_.Add(std::string(kept));
  history_.Rewind();
  editor_.SetText("");
  CloseMenu();
}

void Prompt::Restore(const std::string& undelivered) {
  editor_.SetText(absl::StrCat(undelivered, text().empty() ? "" : "\n", text()));
  CloseMenu();
}

void Prompt::SetCommands(api::ListCommandsResponse commands) {
  if (commands.SerializeAsString() == commands_.SerializeAsString()) return;
  commands_ = std::move(commands);
  if (completing_) OpenMenu();
}

Frame Prompt::Draw(string_view placeholder, int width, int max_rows) {
  return editor_.Draw(render::Line("❯ ", Bold(render::kAccent)), placeholder, width, max_rows);
}

render::Lines Prompt::DrawMenu(int width, int max_rows) const {
  render::Lines items;
  for (const Completion& completion : menu_) {
    render::Line& item = items.emplace_back(completion.text);
    if (!completion.arguments.empty()) item.Add(" " + completion.arguments, render::kMuted);
  }
  const int column = std::min(MaxWidth(items), width / 2);
  for (size_t i = 0; i < items.size(); ++i) {
    items[i] =
        items[i].Truncate(column).PadTo(column + 2).Add(menu_[i].description, render::kMuted);
  }
  return MenuLines(items, selected_, width, max_rows);
}

}  // namespace tau::cli
