#ifndef TAU_RENDER_MARKDOWN_H_
#define TAU_RENDER_MARKDOWN_H_

#include "base/text.h"
#include "render/line.h"

namespace tau::render {

// Draws GitHub's dialect of Markdown. HTML stays text, and a line break stays a line break, as
// people and models expect in a chat.
Lines RenderMarkdown(string_view markdown, int width, const Style& base = {});

}  // namespace tau::render

#endif  // TAU_RENDER_MARKDOWN_H_
