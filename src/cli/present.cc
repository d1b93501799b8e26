#include "cli/present.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "base/json.h"
#include "render/layout.h"
#include "render/view.h"

namespace tau::cli {
namespace {

using render::Line;
using render::Lines;

constexpr size_t kMaxArgumentBytes = 1000;
constexpr size_t kShortIdLength = 8;

// The one argument that says what a call to a built-in tool does, else all of them.
std::string ArgumentSummary(const std::string& name, const std::string& arguments) {
  const bool about_file = name == "read" || name == "write" || name == "edit";
  if (about_file || name == "shell") {
    const absl::StatusOr<Json> parsed = ParseJson(arguments);
    std::string main = parsed.ok() ? StringMember(*parsed, about_file ? "path" : "command") : "";
    if (!main.empty()) return main;
  }
  return arguments == "{}" ? "" : arguments;
}

}  // namespace

api::Notice MakeNotice(const std::string& level, string_view text) {
  api::Notice notice;
  notice.set_level(level);
  notice.set_text(std::string(text));
  return notice;
}

Lines NoticeLines(const api::Notice& notice, int width) {
  Line first;
  if (notice.level() == "error") first.Add("error: ", Bold(render::kError));
  if (absl::StartsWith(notice.level(), "warn")) first.Add("warning: ", Bold(render::kWarn));
  if (!notice.source().empty()) first.Add(absl::StrCat("[", notice.source(), "] "), render::kMuted);
  return WrapAll(Prefix(render::TextLines(notice.text()), first, Line("  ")), width);
}

api::Notice RetryNotice(const api::Retry& retry) {
  return MakeNotice("warn", absl::StrFormat("%s; retrying in %s (attempt %d of %d)", retry.reason(),
                                            FormatElapsed(absl::Seconds(retry.delay_seconds())),
                                            retry.attempt(), retry.max_attempts()));
}

api::Notice CompactionNotice(const api::Compaction& compaction) {
  const std::string before = Plural(compaction.messages_before(), "message");
  if (!compaction.finished()) return MakeNotice("info", absl::StrCat("Compacting ", before, "…"));
  if (compaction.messages_after() == compaction.messages_before()) {
    return MakeNotice("info", absl::StrCat("The history still has ", before, "."));
  }
  return MakeNotice("info",
                    absl::StrCat("Compacted ", before, " to ", compaction.messages_after(), "."));
}

Line ToolCallLine(const std::string& name, const std::string& arguments,
                  const wire::Rendering& rendering) {
  if (!rendering.lines().empty()) {
    Line line = render::FromWire(rendering.lines()).front();
    const std::string text = line.text();
    for (const string_view marker : {"▸ ", "→ "}) {
      if (absl::StartsWith(text, marker)) return line.Slice(marker.size(), text.size());
    }
    return line;
  }
  Line line(name, render::kBold);
  const std::string summary = ArgumentSummary(name, arguments);
  if (!summary.empty()) line.Add(" ").Add(Abbreviate(summary, kMaxArgumentBytes));
  return line;
}

Lines BlockLines(const api::Block& block) {
  const render::Style style = block.failure() ? render::kError : render::kWarn;
  const Line first(block.failure() ? absl::StrCat("blocked because ", block.plugin(), " failed: ")
                                   : absl::StrCat("blocked by ", block.plugin(), ": "),
                   Bold(style));
  const std::string reason = block.reason().empty() ? "no reason given" : block.reason();
  return Prefix(render::TextLines(reason, style), first, Line());
}

Lines RenderingLines(const wire::Rendering& rendering, bool expanded) {
  return render::FromWire(expanded && !rendering.expanded().empty() ? rendering.expanded()
                                                                    : rendering.lines());
}

Lines CustomMessageLines(const api::Message& message, bool expanded) {
  if (!message.rendering().lines().empty()) return RenderingLines(message.rendering(), expanded);
  return Prefix(render::TextLines(message.content()),
                Line(absl::StrCat("[", message.custom_type(), "] "), render::kAccent), Line());
}

Lines DialogDetails(const api::Dialog& dialog) {
  Lines lines = render::TextLines(dialog.question().description());
  if (!dialog.pending_calls().empty()) {
    lines.emplace_back("It may be about any of these calls:", render::kWarn);
    for (const std::string& call : dialog.pending_calls()) lines.emplace_back("• " + call);
  }
  return lines;
}

Lines ReportLines(const api::Report& report, int width) {
  Lines lines;
  for (const api::Report::Item& item : report.items()) {
    const render::Style style = item.outcome() == "ok"     ? render::kSuccess
                                : item.outcome() == "warn" ? render::kWarn
                                                           : render::kError;
    Line subject(item.subject(), render::kBold);
    Lines body = render::TextLines(item.detail());
    body = body.empty() ? Lines{subject} : Prefix(body, subject.Add(": "), Line());
    Append(body, Prefix(render::TextLines(item.remedy()), Line("→ ", style), Line("  ")));
    Append(lines, Hang(Line(item.outcome(), style).PadTo(6), body, width));
  }
  return lines;
}

bool LooksLikeCommand(string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  return absl::ConsumePrefix(&text, "/") &&
         !absl::StrContains(text.substr(0, text.find_first_of(" \t\n")), '/');
}

std::string FormatElapsed(absl::Duration elapsed) {
  const double seconds = absl::ToDoubleSeconds(elapsed);
  if (seconds < 0.01) return absl::StrFormat("%.1fms", seconds * 1000);
  if (seconds < 1) return absl::StrFormat("%.0fms", seconds * 1000);
  const int64_t whole = absl::ToInt64Seconds(elapsed);
  if (seconds < 10 && elapsed != absl::Seconds(whole)) return absl::StrFormat("%.1fs", seconds);
  if (whole < 60) return absl::StrCat(whole, "s");
  if (whole < 3600) return absl::StrCat(whole / 60, "m ", whole % 60, "s");
  return absl::StrCat(whole / 3600, "h ", whole / 60 % 60, "m");
}

std::string FormatCount(int64_t count) {
  if (count < 1000) return absl::StrCat(count);
  const double thousands = static_cast<double>(count) / 1000;
  return thousands < 999.5 ? absl::StrFormat("%.3gk", thousands)
                           : absl::StrFormat("%.1fM", thousands / 1000);
}

std::string Plural(int64_t count, string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string LocalTime(const std::string& timestamp) {
  absl::Time time;
  if (!absl::ParseTime(absl::RFC3339_full, timestamp, &time, nullptr)) return timestamp;
  return absl::FormatTime("%Y-%m-%d %H:%M", time, absl::LocalTimeZone());
}

std::string ShortId(const std::string& id) { return id.substr(0, kShortIdLength); }

}  // namespace tau::cli
