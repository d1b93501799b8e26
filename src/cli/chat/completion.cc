#include "cli/chat/completion.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace tau::cli {
namespace {

void CollectCompletions(const google::protobuf::RepeatedPtrField<wire::Command>& commands,
                        const std::string& parent, string_view typed,
                        std::vector<Completion>& found) {
  for (const wire::Command& command : commands) {
    const std::string text = parent + command.name();
    if (absl::StartsWithIgnoreCase(text, typed)) {
      found.insert(text.size() == typed.size() ? found.begin() : found.end(),
                   {text, command.args_hint(), command.description()});
    } else if (absl::StartsWithIgnoreCase(typed, text + " ")) {
      CollectCompletions(command.subcommands(), text + " ", typed, found);
    }
  }
}

}  // namespace

std::vector<Completion> Complete(const google::protobuf::RepeatedPtrField<wire::Command>& commands,
                                 string_view typed) {
  std::vector<Completion> found;
  if (absl::StartsWith(typed, "/")) CollectCompletions(commands, "/", typed, found);
  return found;
}

render::Lines MenuLines(const render::Lines& items, int selected, int width, int max_rows) {
  const int total = static_cast<int>(items.size());
  const int shown = total <= max_rows ? total : std::max(max_rows - 1, 1);
  const int first = std::clamp(selected - shown / 2, 0, total - shown);
  render::Lines lines;
  for (int i = first; i < first + shown; ++i) {
    render::Line line(i == selected ? "› " : "  ", Bold(render::kAccent));
    for (const render::Span& span : items[i].spans()) {
      const bool plain = span.style == render::Style{};
      line.Add(span.text, i == selected && plain ? Bold(render::kAccent) : span.style);
    }
    lines.push_back(line.Truncate(width));
  }
  if (shown < total) {
    lines.emplace_back(absl::StrCat("  ", std::max(selected, 0) + 1, " of ", total),
                       render::kMuted);
  }
  return lines;
}

}  // namespace tau::cli
