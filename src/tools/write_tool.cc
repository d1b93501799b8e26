#include <algorithm>
#include <functional>

#include "absl/strings/str_cat.h"
#include "tools/builtins.h"
#include "tools/tool_support.h"

namespace tau {
namespace {

constexpr char kWriteSchema[] = R"json({
  "type": "object",
  "properties": {
    "path": {"type": "string", "description": "Absolute, or relative to the working directory"},
    "content": {"type": "string", "description": "The whole text of the file"}
  },
  "required": ["path", "content"],
  "additionalProperties": false
})json";

absl::StatusOr<ToolOutcome> RunWrite(const Json& arguments, const ToolContext& context) {
  TAU_ASSIGN_OR_RETURN(const std::string path, PathArgument(arguments, context.workplace));
  const std::string content = StringMember(arguments, "content");
  TAU_RETURN_IF_ERROR(SaveFile(path, content));
  const auto characters = std::ranges::count_if(content, std::not_fn(IsUtf8Continuation));
  return ToolOutcome{absl::StrCat("Wrote ", content.size(), " bytes to ", path),
                     {{"path", path}, {"characters", characters}}};
}

}  // namespace

BuiltinTool WriteTool() {
  BuiltinTool tool = DefineTool(
      "write", "Creates a file, with any missing folders, or replaces all of its content.",
      kWriteSchema, RunWrite);
  tool.prompt_snippet = "Create a file or replace it whole";
  tool.sequential = true;
  return tool;
}

}  // namespace tau
