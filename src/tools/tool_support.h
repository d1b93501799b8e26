#ifndef TAU_TOOLS_TOOL_SUPPORT_H_
#define TAU_TOOLS_TOOL_SUPPORT_H_

// What the built-in tools share.

#include <functional>
#include <string>

#include "base/json.h"
#include "coordinator/builtin_tool.h"

namespace tau {

// What a tool that cuts its own output may keep, which leaves room for its note.
inline constexpr size_t kMaxKeptLines = kMaxResultLines - 4;
inline constexpr size_t kMaxKeptBytes = kMaxResultBytes - 512;

struct ToolOutcome {
  std::string content;
  // Facts about the call, for extensions. It repeats none of the content, since a plugin that
  // redacts the content does not see it.
  Json details;
  bool is_error = false;
};

// An error becomes a result with `is_error`.
using ToolBody =
    std::function<absl::StatusOr<ToolOutcome>(const Json& arguments, const ToolContext&)>;

BuiltinTool DefineTool(const std::string& name, const std::string& description, string_view schema,
                       ToolBody body);

// The argument `path`, made absolute in the session's directory, with `~` expanded.
absl::StatusOr<std::string> PathArgument(const Json& arguments, const Workplace& workplace);

// Writes a regular file whole or not at all, and makes its folder if need be.
absl::Status SaveFile(const std::string& path, string_view content);

}  // namespace tau

#endif  // TAU_TOOLS_TOOL_SUPPORT_H_
