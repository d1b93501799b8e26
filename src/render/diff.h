#ifndef TAU_RENDER_DIFF_H_
#define TAU_RENDER_DIFF_H_

#include "base/text.h"
#include "render/line.h"

namespace tau::render {

// The lines that differ, marked `-` and `+`, with two unchanged lines around each change.
Lines RenderDiff(string_view before, string_view after, int width);

}  // namespace tau::render

#endif  // TAU_RENDER_DIFF_H_
