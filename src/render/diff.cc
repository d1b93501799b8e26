#include "render/diff.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "render/layout.h"

namespace tau::render {
namespace {

constexpr size_t kContextLines = 2;
// Where matching would take a larger table, the differing middle is shown as replaced whole.
constexpr size_t kMaxMatchCells = 4'000'000;

struct DiffLine {
  char mark;
  string_view text;
};

using Texts = std::span<const std::string>;

std::vector<std::string> SplitForDiff(string_view text) {
  std::vector<std::string> lines;
  for (const Line& line : TextLines(text)) lines.push_back(line.text());
  return lines;
}

// Keeps the longest common subsequence.
void MatchMiddle(Texts before, Texts after, std::vector<DiffLine>& out) {
  size_t i = 0;
  size_t j = 0;
  if (before.size() * after.size() <= kMaxMatchCells) {
    std::vector common(before.size() + 1, std::vector<int>(after.size() + 1));
    for (size_t a = before.size(); a-- > 0;) {
      for (size_t b = after.size(); b-- > 0;) {
        common[a][b] = before[a] == after[b] ? common[a + 1][b + 1] + 1
                                             : std::max(common[a + 1][b], common[a][b + 1]);
      }
    }
    while (i < before.size() && j < after.size()) {
      if (before[i] == after[j]) {
        out.push_back({' ', before[i++]});
        ++j;
      } else if (common[i + 1][j] >= common[i][j + 1]) {
        out.push_back({'-', before[i++]});
      } else {
        out.push_back({'+', after[j++]});
      }
    }
  }
  for (const std::string& line : before.subspan(i)) out.push_back({'-', line});
  for (const std::string& line : after.subspan(j)) out.push_back({'+', line});
}

std::vector<DiffLine> Compare(Texts before, Texts after) {
  const size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  const size_t tail =
      std::mismatch(before.rbegin(), before.rend() - head, after.rbegin(), after.rend() - head)
          .first -
      before.rbegin();
  std::vector<DiffLine> out;
  for (const std::string& line : before.first(head)) out.push_back({' ', line});
  MatchMiddle(before.subspan(head, before.size() - head - tail),
              after.subspan(head, after.size() - head - tail), out);
  for (const std::string& line : before.last(tail)) out.push_back({' ', line});
  return out;
}

bool NearChange(const std::vector<DiffLine>& diff, size_t index) {
  return std::any_of(diff.begin() + (index - std::min(index, kContextLines)),
                     diff.begin() + std::min(diff.size(), index + kContextLines + 1),
                     [](const DiffLine& line) { return line.mark != ' '; });
}

}  // namespace

Lines RenderDiff(string_view before, string_view after, int width) {
  const std::vector<std::string> old_lines = SplitForDiff(before);
  const std::vector<std::string> new_lines = SplitForDiff(after);
  const std::vector<DiffLine> diff = Compare(old_lines, new_lines);
  Lines lines;
  for (size_t i = 0; i < diff.size(); ++i) {
    if (NearChange(diff, i)) {
      const char mark = diff[i].mark;
      const Style style = mark == '-' ? kError : mark == '+' ? kSuccess : kMuted;
      Append(lines, Prefix(Line(diff[i].text, style).Fold(width - 2),
                           Line(std::string{mark, ' '}, style), Line("  ")));
    } else if (i == 0 || NearChange(diff, i - 1)) {
      lines.emplace_back("  …", kMuted);
    }
  }
  return lines;
}

}  // namespace tau::render
