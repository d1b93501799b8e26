#include "render/line.h"

#include <utf8proc.h>

#include <algorithm>

namespace tau::render {
namespace {

struct Glyph {
  size_t bytes;
  int width;
};

Glyph FirstGlyph(string_view text) {
  if (static_cast<unsigned char>(text.front()) < 0x80) return {1, 1};
  int32_t character = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                      static_cast<utf8proc_ssize_t>(text.size()), &character);
  if (bytes <= 0) return {1, 1};
  return {static_cast<size_t>(bytes), utf8proc_charwidth(character)};
}

// The columns that printable text takes: two for a wide character, none for a combining one.
int TextWidth(string_view text) {
  int width = 0;
  while (!text.empty()) {
    const Glyph glyph = FirstGlyph(text);
    width += glyph.width;
    text.remove_prefix(glyph.bytes);
  }
  return width;
}

// The length in bytes of the longest start of `text` that fits in `width` columns.
size_t BytesThatFit(string_view text, int width) {
  size_t end = 0;
  while (end < text.size()) {
    const Glyph glyph = FirstGlyph(text.substr(end));
    width -= glyph.width;
    if (width < 0) break;
    end += glyph.bytes;
  }
  return end;
}

struct RowEnd {
  size_t end;
  size_t next;
};

// Where the first row of `text` ends, and where the second starts.
RowEnd FirstRow(string_view text, int width, bool at_spaces) {
  const size_t fit = std::max(BytesThatFit(text, width), FirstGlyph(text).bytes);
  if (fit == text.size() || !at_spaces) return {fit, fit};
  const size_t space = text.rfind(' ', fit);
  const size_t last = space == string_view::npos ? space : text.find_last_not_of(' ', space);
  if (last == string_view::npos) return {fit, fit};
  return {last + 1, std::min(text.find_first_not_of(' ', space), text.size())};
}

}  // namespace

Line& Line::Add(string_view text, const Style& style) {
  AddPrintable(PrintableLine(text), style);
  return *this;
}

Line& Line::Add(const Line& line) {
  for (const Span& span : line.spans_) AddPrintable(span.text, span.style);
  return *this;
}

Line& Line::PadTo(int width) {
  if (width > width_) AddPrintable(std::string(width - width_, ' '), {});
  return *this;
}

void Line::AddPrintable(string_view text, const Style& style) {
  if (text.empty()) return;
  if (spans_.empty() || spans_.back().style != style) spans_.push_back({"", style});
  spans_.back().text.append(text.data(), text.size());
  width_ += TextWidth(text);
}

std::string Line::text() const {
  std::string text;
  for (const Span& span : spans_) text += span.text;
  return text;
}

Line Line::Slice(size_t begin, size_t end) const {
  Line slice;
  size_t start = 0;
  for (const Span& span : spans_) {
    const size_t from = std::max(begin, start);
    const size_t to = std::min(end, start + span.text.size());
    if (from < to) {
      slice.AddPrintable(string_view(span.text).substr(from - start, to - from), span.style);
    }
    start += span.text.size();
  }
  return slice;
}

Line Line::Truncate(int width) const {
  if (width_ <= width) return *this;
  if (width <= 0) return {};
  Line cut = Slice(0, BytesThatFit(text(), width - 1));
  cut.AddPrintable("…", cut.empty() ? Style{} : cut.spans_.back().style);
  return cut;
}

Lines Line::Wrap(int width) const { return Break(width, true); }

Lines Line::Fold(int width) const { return Break(width, false); }

Lines Line::Break(int width, bool at_spaces) const {
  if (width_ <= width || empty()) return {*this};
  const std::string whole = text();
  auto span = spans_.begin();
  size_t span_start = 0;
  Lines rows;
  for (size_t start = 0; start < whole.size();) {
    const RowEnd row = FirstRow(string_view(whole).substr(start), width, at_spaces);
    Line& line = rows.emplace_back();
    for (size_t at = start; at < start + row.end;) {
      while (span_start + span->text.size() <= at) span_start += (span++)->text.size();
      const size_t to = std::min(start + row.end, span_start + span->text.size());
      line.AddPrintable(string_view(whole).substr(at, to - at), span->style);
      at = to;
    }
    start += row.next;
  }
  return rows;
}

}  // namespace tau::render
