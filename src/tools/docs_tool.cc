#include <utility>

#include "tools/builtins.h"
#include "tools/docs.h"
#include "tools/tool_support.h"

namespace tau {
namespace {

constexpr char kDocsSchema[] = R"json({
  "type": "object",
  "properties": {
    "query": {"type": "string", "description": "A few words to search for"},
    "path": {"type": "string", "description": "A page to read or search, such as config.md"}
  },
  "additionalProperties": false
})json";

absl::StatusOr<ToolOutcome> RunDocs(const Json& arguments, const ToolContext& context) {
  TAU_ASSIGN_OR_RETURN(std::string text,
                       LookUpDocs(context.plugins, StringMember(arguments, "query"),
                                  StringMember(arguments, "path")));
  return ToolOutcome{std::move(text)};
}

}  // namespace

BuiltinTool DocsTool() {
  BuiltinTool tool =
      DefineTool("docs",
                 "Searches or reads the manual of taud, the program that you run "
                 "in, and those of its plugins. With no arguments it lists the pages.",
                 kDocsSchema, RunDocs);
  tool.prompt_snippet = "Search or read the manuals of taud and its plugins";
  tool.prompt_guidelines = {"Answer questions about taud, its config or its plugins from docs."};
  return tool;
}

}  // namespace tau
