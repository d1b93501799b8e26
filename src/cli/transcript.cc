#include "cli/transcript.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/json.h"
#include "cli/present.h"
#include "render/diff.h"
#include "render/layout.h"
#include "render/markdown.h"

namespace tau::cli {
namespace {

using render::Line;
using render::Lines;

constexpr int kToolIndent = 4;
constexpr size_t kResultPreviewLines = 4;
constexpr size_t kDiffPreviewLines = 12;

// What a successful `edit` changed. Empty if its arguments do not have the built-in's form.
Lines EditDiff(const api::Message& message, int width) {
  Lines lines;
  const Json arguments = ParseJson(message.tool_arguments()).value_or(Json());
  for (const Json& edit : Member(arguments, "edits")) {
    Append(lines, render::RenderDiff(StringMember(edit, "old_text"), StringMember(edit, "new_text"),
                                     width));
  }
  return lines;
}

Lines ResultLines(const api::Message& message, const TranscriptLook& look) {
  const int width = look.width - kToolIndent;
  if (message.has_block()) return WrapAll(BlockLines(message.block()), width);
  if (!message.rendering().lines().empty()) {
    return WrapAll(RenderingLines(message.rendering(), look.expanded), width);
  }
  if (message.tool_name() == "edit" && !message.is_error()) {
    Lines diff = EditDiff(message, width);
    if (const size_t size = diff.size(); !look.expanded && size > kDiffPreviewLines + 1) {
      diff.resize(kDiffPreviewLines);
      diff.push_back(MoreLine(size - kDiffPreviewLines));
    }
    if (!diff.empty()) return diff;
  }
  const render::Style style = message.is_error() ? render::kError : render::kMuted;
  const string_view content = absl::StripTrailingAsciiWhitespace(message.content());
  if (look.expanded) return FoldAll(render::TextLines(content, style), width);

  // Only what is shown is drawn, since a long history holds many large results.
  const size_t total = std::ranges::count(content, '\n') + 1;
  const size_t shown = total <= kResultPreviewLines + 1 ? total : kResultPreviewLines;
  size_t end = 0;
  for (size_t i = 0; i < shown; ++i) end = std::min(content.find('\n', end), content.size()) + 1;
  Lines lines;
  for (const Line& line : render::TextLines(content.substr(0, end), style)) {
    Append(lines, line.Truncate(message.is_error() ? 3 * width : width).Wrap(width));
  }
  if (shown < total) lines.push_back(MoreLine(total - shown));
  return lines;
}

Lines ToolLines(const api::Message& message, const TranscriptLook& look) {
  const Line marker = message.has_block()  ? Line("⊘ ", render::kWarn)
                      : message.is_error() ? Line("✗ ", render::kError)
                                           : Line("✓ ", render::kSuccess);
  Line elapsed;
  if (message.duration_ms() >= 1000) {
    elapsed.Add(absl::StrCat(" (", FormatElapsed(absl::Milliseconds(message.duration_ms())), ")"),
                render::kMuted);
  }
  Line call = ToolCallLine(message.tool_name(), message.tool_arguments(), message.call_rendering());
  if (!look.expanded) call = call.Truncate(look.width - marker.width() - elapsed.width());
  Lines lines = Hang(marker, {call.Add(elapsed)}, look.width);
  Append(lines, ToolDetail(ResultLines(message, look), look.width));
  return lines;
}

Lines AnswerLines(const api::Message& message, const TranscriptLook& look) {
  Lines lines;
  if (look.show_reasoning || look.expanded) lines = ReasoningLines(message.reasoning(), look.width);
  Lines text = look.markdown ? render::RenderMarkdown(message.content(), look.width)
                             : render::TextLines(message.content());
  if (!lines.empty() && !text.empty()) lines.emplace_back();
  Append(lines, std::move(text));
  return lines;
}

Lines SummaryLines(const api::Message& message, const TranscriptLook& look) {
  Lines lines = Line(absl::StrCat("── ", Plural(message.summarizes(), "earlier message"),
                                  " summarized for the model", look.expanded ? "" : " (ctrl+o)"),
                     render::kMuted)
                    .Wrap(look.width);
  if (look.expanded) {
    Append(lines, WrapAll(render::TextLines(message.content(), render::kMuted), look.width));
  }
  return lines;
}

}  // namespace

Lines MessageLines(const api::Message& message, const TranscriptLook& look) {
  if (message.summarizes() > 0) return SummaryLines(message, look);
  if (!message.custom_type().empty()) {
    return WrapAll(CustomMessageLines(message, look.expanded), look.width);
  }
  if (message.role() == "tool") return ToolLines(message, look);
  if (message.role() == "assistant") return AnswerLines(message, look);
  return PromptLines(message.content(), look.width);
}

Lines PromptLines(string_view text, int width) {
  return Hang(Line("❯ ", Bold(render::kAccent)), render::TextLines(text, render::kBold), width);
}

Lines ReasoningLines(string_view text, int width) {
  constexpr render::Style kThought{.tone = render::Tone::kMuted, .italic = true};
  return render::RenderMarkdown(text, width, kThought);
}

Line MoreLine(size_t hidden) {
  return Line(absl::StrCat("… ", Plural(hidden, "more line"), " (ctrl+o)"), render::kMuted);
}

Lines ToolDetail(const Lines& lines, int width) {
  Lines detail = Prefix(lines, Line("  └ ", render::kMuted), Line().PadTo(kToolIndent));
  for (Line& line : detail) line = line.Truncate(width);
  return detail;
}

}  // namespace tau::cli
