#ifndef TAU_RENDER_LAYOUT_H_
#define TAU_RENDER_LAYOUT_H_

// Ways to make and arrange lines.

#include <string>

#include "base/text.h"
#include "render/line.h"

namespace tau::render {

// A width at which nothing wraps.
inline constexpr int kUnlimitedWidth = 1 << 30;

// One line for each of `text`, with tabs expanded. A final line break adds no line.
Lines TextLines(string_view text, const Style& style = {});

Lines WrapAll(const Lines& lines, int width);
// For text laid out with spaces: a line's further rows start under its indentation, or under its
// last column.
Lines WrapAligned(const Lines& lines, int width);
Lines FoldAll(const Lines& lines, int width);

// Puts `first` before the first line, and `rest` before each other.
Lines Prefix(const Lines& lines, const Line& first, const Line& rest);

// Wraps `lines` to the right of `marker`, which stands before the first.
Lines Hang(const Line& marker, const Lines& lines, int width);

// A rounded box, `width` wide, around lines that are at most FrameInterior(width) wide.
Lines Frame(const Line& title, const Lines& body, int width, const Style& border = kMuted);
int FrameInterior(int width);
// The width of a panel or a dialog on a screen of this many columns.
int BoxWidth(int columns);

std::string Repeat(string_view text, int count);
int MaxWidth(const Lines& lines);
void Append(Lines& lines, Lines more);

}  // namespace tau::render

#endif  // TAU_RENDER_LAYOUT_H_
