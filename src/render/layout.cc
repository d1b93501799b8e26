#include "render/layout.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace tau::render {
namespace {

constexpr int kTabStop = 4;
constexpr int kFrameColumns = 4;
constexpr int kWidestBox = 100;

}  // namespace

Lines TextLines(string_view text, const Style& style) {
  Lines lines;
  if (text.empty()) return lines;
  for (const string_view row : absl::StrSplit(absl::StripSuffix(text, "\n"), '\n')) {
    Line& line = lines.emplace_back();
    bool after_tab = false;
    for (const string_view piece : absl::StrSplit(absl::StripSuffix(row, "\r"), '\t')) {
      if (std::exchange(after_tab, true)) line.PadTo((line.width() / kTabStop + 1) * kTabStop);
      line.Add(piece, style);
    }
  }
  return lines;
}

Lines WrapAll(const Lines& lines, int width) {
  Lines rows;
  for (const Line& line : lines) Append(rows, line.Wrap(width));
  return rows;
}

Lines WrapAligned(const Lines& lines, int width) {
  Lines rows;
  for (const Line& line : lines) {
    const std::string text = line.text();
    const size_t gap = text.rfind("  ", width / 2);
    const size_t split = gap == std::string::npos ? 0 : gap + 2;
    Append(rows, Hang(line.Slice(0, split), {line.Slice(split, text.size())}, width));
  }
  return rows;
}

Lines FoldAll(const Lines& lines, int width) {
  Lines rows;
  for (const Line& line : lines) Append(rows, line.Fold(width));
  return rows;
}

Lines Prefix(const Lines& lines, const Line& first, const Line& rest) {
  Lines rows;
  rows.reserve(lines.size());
  for (const Line& line : lines) {
    rows.push_back(rows.empty() ? first : rest);
    rows.back().Add(line);
  }
  return rows;
}

Lines Hang(const Line& marker, const Lines& lines, int width) {
  if (lines.empty()) return {marker};
  return Prefix(WrapAll(lines, width - marker.width()), marker, Line().PadTo(marker.width()));
}

int FrameInterior(int width) { return std::max(width - kFrameColumns, 1); }

int BoxWidth(int columns) { return std::min(columns, kWidestBox); }

Lines Frame(const Line& title, const Lines& body, int width, const Style& border) {
  const int interior = FrameInterior(width);
  Line top("╭─", border);
  if (!title.empty() && interior > 2) top.Add(" ").Add(title.Truncate(interior - 2)).Add(" ");
  top.Add(Repeat("─", interior + kFrameColumns - 1 - top.width()) + "╮", border);
  Lines rows = {top};
  for (const Line& line : body) {
    Line& row = rows.emplace_back("│ ", border);
    row.Add(line.Truncate(interior)).PadTo(interior + 2).Add(" │", border);
  }
  rows.emplace_back("╰" + Repeat("─", interior + 2) + "╯", border);
  return rows;
}

std::string Repeat(string_view text, int count) {
  std::string repeated;
  for (int i = 0; i < count; ++i) repeated.append(text.data(), text.size());
  return repeated;
}

int MaxWidth(const Lines& lines) {
  int width = 0;
  for (const Line& line : lines) width = std::max(width, line.width());
  return width;
}

void Append(Lines& lines, Lines more) { std::ranges::move(more, std::back_inserter(lines)); }

}  // namespace tau::render
