#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "base/files.h"
#include "tools/builtins.h"
#include "tools/text_edits.h"
#include "tools/tool_support.h"

namespace tau {
namespace {

constexpr char kEditSchema[] = R"json({
  "type": "object",
  "properties": {
    "path": {"type": "string", "description": "Absolute, or relative to the working directory"},
    "edits": {
      "type": "array",
      "minItems": 1,
      "items": {
        "type": "object",
        "properties": {
          "old_text": {"type": "string", "description": "The exact text to replace"},
          "new_text": {"type": "string", "description": "What takes its place"},
          "replace_all": {"type": "boolean", "description": "Replace every occurrence"}
        },
        "required": ["old_text", "new_text"],
        "additionalProperties": false
      }
    }
  },
  "required": ["path", "edits"],
  "additionalProperties": false
})json";

absl::StatusOr<ToolOutcome> RunEdit(const Json& arguments, const ToolContext& context) {
  TAU_ASSIGN_OR_RETURN(const std::string path, PathArgument(arguments, context.workplace));
  std::vector<TextEdit> edits;
  for (const Json& edit : Member(arguments, "edits")) {
    edits.push_back({StringMember(edit, "old_text"), StringMember(edit, "new_text"),
                     Member(edit, "replace_all") == true});
  }
  TAU_ASSIGN_OR_RETURN(const std::string original, ReadFile(path, kMaxEditedBytes));
  const absl::StatusOr<EditedText> edited = ApplyEdits(original, edits);
  if (!edited.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(path, " is unchanged: ", edited.status().message()));
  }
  TAU_RETURN_IF_ERROR(SaveFile(path, edited->text));
  return ToolOutcome{
      absl::StrCat("Edited ", path, ": ", edited->replacements,
                   edited->replacements == 1 ? " replacement, on" : " replacements, the first on",
                   " line ", edited->first_changed_line),
      {{"path", path},
       {"edits", edits.size()},
       {"first_changed_line", edited->first_changed_line}}};
}

}  // namespace

BuiltinTool EditTool() {
  // Without it, one of two sessions that edit a file at once would lose its change.
  const auto one_at_a_time = std::make_shared<absl::Mutex>();
  BuiltinTool tool = DefineTool(
      "edit",
      "Replaces exact pieces of text in a file. Each old_text is matched against the file as it "
      "was before the call, must occur once unless replace_all is set, and must not overlap "
      "another. If any edit fails, none is made.",
      kEditSchema, [one_at_a_time](const Json& arguments, const ToolContext& context) {
        const absl::MutexLock lock(one_at_a_time.get());
        return RunEdit(arguments, context);
      });
  tool.prompt_snippet = "Replace exact text in a file";
  tool.prompt_guidelines = {
      "Read a file before you edit it, and make all your changes to it in one edit call."};
  tool.sequential = true;
  return tool;
}

}  // namespace tau
