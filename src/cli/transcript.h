#ifndef TAU_CLI_TRANSCRIPT_H_
#define TAU_CLI_TRANSCRIPT_H_

// Draws a session's messages, for the chat and for `sessions show`.

#include "base/protos.h"
#include "base/text.h"
#include "render/line.h"

namespace tau::cli {

struct TranscriptLook {
  int width = 80;
  // Show the whole of each tool result and summary.
  bool expanded = false;
  bool show_reasoning = false;
  // Otherwise the model's text is shown as it was written.
  bool markdown = true;
};

// Empty for a message with nothing to show, such as a reply that only calls tools.
render::Lines MessageLines(const api::Message& message, const TranscriptLook& look);

render::Lines PromptLines(string_view text, int width);
render::Lines ReasoningLines(string_view text, int width);

// Stands for lines that only the pager shows.
render::Line MoreLine(size_t hidden);

// Lines that belong under a tool's row.
render::Lines ToolDetail(const render::Lines& lines, int width);

}  // namespace tau::cli

#endif  // TAU_CLI_TRANSCRIPT_H_
