#ifndef TAU_TESTS_UNIT_RENDER_PLAIN_H_
#define TAU_TESTS_UNIT_RENDER_PLAIN_H_

#include <string>

#include "render/ansi.h"

namespace tau::render {

// Starts with a line break, to match a raw string that starts on the next line.
inline std::string Plain(const Lines& lines) { return "\n" + ToAnsi(lines, Palette::kPlain); }

}  // namespace tau::render

#endif  // TAU_TESTS_UNIT_RENDER_PLAIN_H_
