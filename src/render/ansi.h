#ifndef TAU_RENDER_ANSI_H_
#define TAU_RENDER_ANSI_H_

#include <string>

#include "base/environment.h"
#include "render/line.h"

namespace tau::render {

// What the place that text goes to can show.
enum class Palette {
  kPlain,    // No escape sequence at all.
  kNoColor,  // Bold, italic and the like.
  k256Colors,
  kTrueColor,
};

// Goes by NO_COLOR, TERM and COLORTERM.
Palette ChoosePalette(bool is_terminal, const Environment& environment);

// With no line break, and no style left on at the end.
std::string ToAnsi(const Line& line, Palette palette);

// With a line break after each line.
std::string ToAnsi(const Lines& lines, Palette palette);

}  // namespace tau::render

#endif  // TAU_RENDER_ANSI_H_
