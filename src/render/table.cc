#include "render/table.h"

#include <algorithm>
#include <numeric>

#include "render/layout.h"

namespace tau::render {
namespace {

constexpr int kColumnGap = 2;
constexpr int kNarrowestColumn = 6;

Table::Row InBold(const Table::Row& row) {
  Table::Row bold;
  for (const Line& cell : row) {
    Line& line = bold.emplace_back();
    for (const Span& span : cell.spans()) line.Add(span.text, Bold(span.style));
  }
  return bold;
}

std::vector<int> NaturalWidths(const Table& table) {
  std::vector<int> widths;
  const auto measure = [&](const Table::Row& row) {
    widths.resize(std::max(widths.size(), row.size()), 1);
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].width());
  };
  measure(table.header);
  std::ranges::for_each(table.rows, measure);
  return widths;
}

Lines AlignedRow(const Table::Row& row, const std::vector<int>& widths,
                 const std::vector<bool>& align_right) {
  Lines lines(1);
  int left = 0;
  for (size_t column = 0; column < row.size(); ++column) {
    const Lines cell = row[column].Wrap(widths[column]);
    const bool right = column < align_right.size() && align_right[column];
    lines.resize(std::max(lines.size(), cell.size()));
    for (size_t i = 0; i < cell.size(); ++i) {
      if (cell[i].empty()) continue;
      lines[i].PadTo(left + (right ? widths[column] - cell[i].width() : 0)).Add(cell[i]);
    }
    left += widths[column] + kColumnGap;
  }
  return lines;
}

Lines RowsAsLists(const Table& table, int width) {
  const Table::Row header = InBold(table.header);
  Lines lines;
  for (const Table::Row& row : table.rows) {
    if (!lines.empty()) lines.emplace_back();
    for (size_t column = 0; column < row.size(); ++column) {
      if (row[column].empty()) continue;
      Line entry;
      if (column < header.size()) entry.Add(header[column].Truncate(width)).Add(": ");
      Append(lines, entry.Add(row[column]).Wrap(width));
    }
  }
  return lines;
}

}  // namespace

std::vector<int> ShareSpace(std::vector<int> wanted, int available) {
  std::vector<size_t> order(wanted.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) { return std::pair(wanted[i], i); });
  int waiting = static_cast<int>(order.size());
  for (const size_t i : order) {
    wanted[i] = std::min(wanted[i], std::max(available / waiting--, 1));
    available -= wanted[i];
  }
  return wanted;
}

Lines Table::Render(int width) const {
  const std::vector<int> natural = NaturalWidths(*this);
  const int gaps = kColumnGap * (static_cast<int>(natural.size()) - 1);
  const std::vector<int> widths = ShareSpace(natural, width - gaps);
  const int total = std::accumulate(widths.begin(), widths.end(), gaps);
  for (size_t i = 0; i < widths.size(); ++i) {
    if (total > width || widths[i] < std::min(natural[i], kNarrowestColumn)) {
      return RowsAsLists(*this, width);
    }
  }
  Lines lines;
  if (!header.empty()) {
    lines = AlignedRow(InBold(header), widths, align_right);
    if (rule) lines.emplace_back(Repeat("─", total), kMuted);
  }
  for (const Row& row : rows) Append(lines, AlignedRow(row, widths, align_right));
  return lines;
}

}  // namespace tau::render
