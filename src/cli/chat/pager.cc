#include "cli/chat/pager.h"

#include <algorithm>
#include <limits>

#include "cli/present.h"

namespace tau::cli {

bool Pager::Handle(const Key& key) {
  const std::string& name = key.name;
  if (name == "up" || name == "k") ++below_;
  if (name == "down" || name == "j") --below_;
  if (name == "pageup" || name == "b") below_ += page_;
  if (name == "pagedown" || name == "space") below_ -= page_;
  if (name == "home" || name == "g") below_ = std::numeric_limits<int>::max();
  if (name == "end" || name == "G" || below_ < 0) below_ = 0;
  return name != "escape" && name != "q" && name != "ctrl+o" && name != "ctrl+c";
}

Frame Pager::Draw(TerminalSize size) {
  if (std::exchange(width_, size.columns) != size.columns) {
    lines_.clear();
    first_drawn_ = entries_.size();
  }
  page_ = std::max(size.rows - 1, 1);
  while (first_drawn_ > 0 && std::ssize(lines_) < below_ + page_) {
    const render::Lines more = entries_[--first_drawn_]({.width = width_, .expanded = true});
    lines_.insert(lines_.begin(), more.begin(), more.end());
  }
  const int64_t shown = std::min<int64_t>(page_, std::ssize(lines_));
  below_ = std::min(below_, std::ssize(lines_) - shown);
  Frame frame{{lines_.end() - below_ - shown, lines_.end() - below_}};
  frame.lines.resize(page_);
  render::Line& footer = frame.lines.emplace_back("Transcript", Bold(render::kAccent));
  footer.Add(" · esc to close · ↑ ↓ pgup pgdn home end", render::kMuted);
  if (below_ > 0) footer.Add(" · " + Plural(below_, "line") + " below", render::kMuted);
  return frame;
}

}  // namespace tau::cli
