#ifndef TAU_RENDER_MARKDOWN_H_
#define TAU_RENDER_MARKDOWN_H_

#include "base/text.h"
#include "render/line.h"

namespace tau::render {

// Draws GitHub's dialect of Markdown. HTML stays text, and a line break stays a line break, as
// people and models expect in a chat.
Lines RenderMarkdown(string_view markdown, int width, const Style& base = {});

// For Markdown that is still growing: the length of the longest start that more text cannot change,
// and that can be drawn apart from the rest with a blank line between. It may be 0.
size_t SettledMarkdown(string_view markdown);

}  // namespace tau::render

#endif  // TAU_RENDER_MARKDOWN_H_
