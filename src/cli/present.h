#ifndef TAU_CLI_PRESENT_H_
#define TAU_CLI_PRESENT_H_

// How the control API's messages read in a terminal. The commands and the chat share these.

#include <string>

#include "absl/time/time.h"
#include "base/protos.h"
#include "base/text.h"
#include "render/line.h"

namespace tau::cli {

api::Notice MakeNotice(const std::string& level, string_view text);
render::Lines NoticeLines(const api::Notice& notice, int width);
api::Notice RetryNotice(const api::Retry& retry);
api::Notice CompactionNotice(const api::Compaction& compaction);

// A tool call: its plugin's drawing, or the tool's name and arguments. It has no leading marker.
render::Line ToolCallLine(const std::string& name, const std::string& arguments,
                          const wire::Rendering& rendering);

// Names the plugin and its reason, and tells a failure from a denial.
render::Lines BlockLines(const api::Block& block);

// A message from a plugin: its own drawing, or its type and text.
render::Lines CustomMessageLines(const api::Message& message, bool expanded);

render::Lines RenderingLines(const wire::Rendering& rendering, bool expanded);

// What a dialog says between its title and its answer.
render::Lines DialogDetails(const api::Dialog& dialog);

// Each item with its remedy.
render::Lines ReportLines(const api::Report& report, int width);

// Whether `text` has the form of a slash command. `/usr/bin is full` has not.
bool LooksLikeCommand(string_view text);

// `0.4ms`, `320ms`, `1.5s`, `1m 23s`.
std::string FormatElapsed(absl::Duration elapsed);
// `950`, `12.3k`, `1.2M`.
std::string FormatCount(int64_t count);
// `1 line`, `2 lines`.
std::string Plural(int64_t count, string_view noun);
// An RFC 3339 time in the local zone, to the minute.
std::string LocalTime(const std::string& timestamp);
// The start of a session's id. Every command accepts it for the whole.
std::string ShortId(const std::string& id);

}  // namespace tau::cli

#endif  // TAU_CLI_PRESENT_H_
