#include "coordinator/system_prompt.h"

#include <filesystem>
#include <set>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/files.h"

namespace tau {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxInstructionsBytes = size_t{256} << 10;

constexpr char kRole[] =
    "You are Tau, an agent that works on the user's machine through tools. Look before you change "
    "anything, do what was asked and no more, and answer briefly. If a tool call is blocked, tell "
    "the user why, and do not look for a way around the block.\n";

// Outermost first.
std::vector<fs::path> ProjectFolders(const fs::path& cwd) {
  std::vector<fs::path> folders;
  std::error_code ignored;
  for (fs::path folder = cwd;; folder = folder.parent_path()) {
    folders.insert(folders.begin(), folder);
    if (fs::exists(folder / ".git", ignored)) return folders;
    if (folder == folder.parent_path()) return {cwd};
  }
}

absl::StatusOr<std::string> ReadInstructions(const fs::path& folder, const fs::path& root) {
  for (const char* name : {"AGENTS.md", "AGENTS.MD", "Agents.md", "agents.md"}) {
    std::error_code missing;
    const fs::path file = fs::canonical(folder / name, missing);
    if (missing) continue;
    // A link in a cloned repository must not send one of the user's own files to a provider.
    if (*file.lexically_relative(root).begin() == "..") {
      return absl::PermissionDeniedError(
          absl::StrCat((folder / name).string(), " links to a file outside the project"));
    }
    TAU_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file, kMaxInstructionsBytes));
    const string_view text = absl::StripAsciiWhitespace(absl::StripPrefix(bytes, kUtf8Bom));
    return absl::StrReplaceAll(text, {{"\r\n", "\n"}});
  }
  return "";
}

void AddSection(std::string& prompt, string_view title, string_view body) {
  if (body.empty()) return;
  absl::StrAppend(&prompt, "\n", title.empty() ? "" : absl::StrCat("## ", title, "\n\n"),
                  absl::StripSuffix(body, "\n"), "\n");
}

}  // namespace

std::string ReadProjectInstructions(const std::string& cwd, const NoticeSink& warn) {
  std::error_code missing;
  const fs::path here = fs::canonical(cwd, missing);
  if (missing) return "";
  const std::vector<fs::path> folders = ProjectFolders(here);
  std::string instructions;
  for (const fs::path& folder : folders) {
    const auto text = ReadInstructions(folder, folders.front());
    if (!text.ok()) {
      warn(Warning(absl::StrCat("Left out of the system prompt: ", text.status().message())));
      continue;
    }
    AddSection(instructions, absl::StrCat("Instructions from AGENTS.md in ", folder.string()),
               *text);
  }
  return instructions;
}

std::string BuildSystemPrompt(const Toolset& toolset, const std::string& cwd,
                              const std::string& project_instructions) {
  std::string tools;
  std::string guidelines;
  std::set<std::string> seen;
  const auto add_guidelines = [&](const auto& lines) {
    for (const std::string& line : lines) {
      if (!line.empty() && seen.insert(line).second) absl::StrAppend(&guidelines, "- ", line, "\n");
    }
  };
  for (size_t i = 0; i < toolset.tools().size(); ++i) {
    const auto& extras = toolset.entries()[i].extras;
    if (!extras.prompt_snippet().empty()) {
      absl::StrAppend(&tools, "- ", toolset.tools()[i].name(), ": ", extras.prompt_snippet(), "\n");
    }
    add_guidelines(extras.prompt_guidelines());
  }
  for (const auto& plugin : toolset.plugins())
    add_guidelines(plugin->description.prompt_guidelines());

  std::string prompt = kRole;
  AddSection(prompt, "Available tools", tools);
  AddSection(prompt, "Guidelines", guidelines);
  for (const auto& plugin : toolset.plugins()) {
    for (const auto& section : plugin->description.prompt_sections()) {
      AddSection(prompt, section.title(), section.body());
    }
  }
  return ValidUtf8(absl::StrCat(prompt, project_instructions, "\nWorking directory: ", cwd));
}

}  // namespace tau
