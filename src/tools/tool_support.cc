#include "tools/tool_support.h"

#include <unistd.h>

#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/paths.h"

namespace tau {

BuiltinTool DefineTool(const std::string& name, const std::string& description, string_view schema,
                       ToolBody body) {
  BuiltinTool tool;
  tool.definition.set_name(name);
  tool.definition.set_description(description);
  tool.definition.set_input_schema(nlohmann::ordered_json::parse(schema).dump());
  tool.run = [body = std::move(body)](const std::string& arguments, const ToolContext& context) {
    const absl::StatusOr<Json> parsed = ParseJson(arguments);
    absl::StatusOr<ToolOutcome> outcome = parsed.ok() ? body(*parsed, context) : parsed.status();
    if (!outcome.ok()) {
      outcome = ToolOutcome{.content = std::string(outcome.status().message()), .is_error = true};
    }
    wire::RunToolResponse response;
    response.set_content(std::move(outcome->content));
    response.set_is_error(outcome->is_error);
    if (!outcome->details.is_null()) response.set_details_json(DumpJson(outcome->details));
    return response;
  };
  return tool;
}

absl::StatusOr<std::string> PathArgument(const Json& arguments, const Workplace& workplace) {
  const std::string path = StringMember(arguments, "path");
  // The kernel would stop at a NUL, and open another file than the one that guards saw.
  if (path.empty() || path.find('\0') != std::string::npos) {
    return absl::InvalidArgumentError("path must name a file, and hold no NUL character");
  }
  return std::filesystem::path(workplace.cwd) / ExpandHome(path, workplace.environment);
}

absl::Status SaveFile(const std::string& path, string_view content) {
  namespace fs = std::filesystem;
  const std::string action = absl::StrCat("cannot write ", path);
  std::error_code error;
  // As given, `missing/../file` does not exist, and would pass the checks that `file` fails.
  const fs::path target = fs::weakly_canonical(path, error);
  if (error) return absl::ErrnoToStatus(error.value(), action);
  const fs::file_status old = fs::status(target, error);
  if (path.ends_with('/') || !target.has_filename() ||
      (fs::exists(old) && !fs::is_regular_file(old))) {
    return absl::FailedPreconditionError(absl::StrCat(action, ": it is not a regular file"));
  }
  // Replacing a file needs no permission on it, but a read-only file is meant to stay as it is.
  if (fs::exists(old) && access(target.c_str(), W_OK) != 0) return ErrnoError(action);
  fs::create_directories(target.parent_path(), error);
  if (error) return absl::ErrnoToStatus(error.value(), action);
  return WriteFileAtomically(target, content, 0666);
}

}  // namespace tau
