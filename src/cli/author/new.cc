#include <algorithm>
#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/embedded.h"
#include "base/files.h"
#include "cli/author/author.h"
#include "cli/author/placement.h"

namespace tau {

std::span<const EmbeddedFile> ProjectTemplates();

namespace cli {
namespace {

// With a tool's suffix, it stays within the 64 characters that providers allow.
constexpr size_t kMaxProjectName = 48;
constexpr size_t kMaxModuleFileBytes = size_t{1} << 20;

struct Language {
  string_view name;
  // Below the install prefix. It is there if the SDK is.
  string_view sdk_file;
  string_view build_script;
};

constexpr Language kLanguages[] = {
    {"go", "share/tau/sdk/go/api/extension.pb.go", "scripts/build-go"},
    {"cpp", "lib/cmake/TauSdk/TauSdkConfig.cmake", "scripts/build"},
    {"python", "lib/tau/python/bin/python", "scripts/build-python"}};

// By path in the project.
using ProjectFiles = std::map<std::string, std::string>;

absl::Status CheckProjectName(const std::string& name) {
  const auto allowed = [](char c) {
    return absl::ascii_islower(c) || absl::ascii_isdigit(c) || c == '-' || c == '_';
  };
  if (name.empty() || name.size() > kMaxProjectName || !absl::ascii_islower(name[0]) ||
      !std::ranges::all_of(name, allowed)) {
    return absl::InvalidArgumentError(
        absl::StrCat("`", name, "` cannot name a plugin. Use up to ", kMaxProjectName,
                     " lower-case letters, digits, - and _, and start with a letter."));
  }
  if (name == "python") {
    return absl::InvalidArgumentError(
        "`python` is the name of the extension host. Choose another.");
  }
  return absl::OkStatus();
}

absl::StatusOr<Language> FindLanguage(const std::string& name) {
  const std::string lower = absl::AsciiStrToLower(name);
  const Language* language =
      std::ranges::find(kLanguages, string_view(lower == "c++" ? "cpp" : lower), &Language::name);
  if (language == std::end(kLanguages)) {
    return absl::InvalidArgumentError("choose a language with --lang go, cpp or python");
  }
  const std::string sdk_file = absl::StrCat(InstallPrefix(), "/", language->sdk_file);
  if (std::error_code error; !std::filesystem::exists(sdk_file, error)) {
    return absl::FailedPreconditionError(
        absl::StrCat("this taud was built without the SDK for ", language->name, ": ", sdk_file,
                     " is missing. Run ", language->build_script, " in taud's source tree."));
  }
  return *language;
}

// The project takes the SDK's requirements and checksums, so that it builds with no `go mod tidy`.
absl::Status AddGoRequirements(ProjectFiles& files) {
  const std::string sdk = InstallPrefix() + "/share/tau/sdk/go";
  TAU_ASSIGN_OR_RETURN(const std::string module, ReadFile(sdk + "/go.mod", kMaxModuleFileBytes));
  absl::StrReplaceAll({{"@REQUIREMENTS@\n", absl::StripPrefix(module, "module taud/sdk\n\n")}},
                      &files["go.mod"]);
  TAU_ASSIGN_OR_RETURN(files["go.sum"], ReadFile(sdk + "/go.sum", kMaxModuleFileBytes));
  return absl::OkStatus();
}

absl::StatusOr<ProjectFiles> FillTemplates(const Language& language, const std::string& name) {
  const std::map<string_view, std::string> values = {
      {"@NAME@", name},
      {"@TOOL@", absl::StrReplaceAll(name, {{"-", "_"}}) + "_count"},
      {"@PREFIX@", InstallPrefix()}};
  ProjectFiles files;
  for (auto [path, content] : ProjectTemplates()) {
    if (!absl::ConsumePrefix(&path, absl::StrCat(language.name, "/"))) continue;
    // A template ends in .in where git or Go would otherwise heed it in our own tree.
    files[std::string(absl::StripSuffix(path, ".in"))] = absl::StrReplaceAll(content, values);
  }
  if (language.name == "go") TAU_RETURN_IF_ERROR(AddGoRequirements(files));
  return files;
}

absl::Status NewProject(const Context& context, const std::string& argument,
                        const std::string& language_name) {
  const std::string name(absl::StripPrefix(argument, kPluginFilePrefix));
  TAU_RETURN_IF_ERROR(CheckProjectName(name));
  TAU_ASSIGN_OR_RETURN(const Language language, FindLanguage(language_name));
  TAU_ASSIGN_OR_RETURN(const ProjectFiles files, FillTemplates(language, name));
  if (Exists(argument)) {
    return absl::AlreadyExistsError(
        absl::StrCat(argument, " already exists. Choose another name, or another directory."));
  }
  TAU_ASSIGN_OR_RETURN(const auto staged, Staged::For(context.Where().cwd(), argument));
  for (const auto& [path, content] : files) {
    TAU_RETURN_IF_ERROR(staged->WriteInside(path, content));
  }
  TAU_RETURN_IF_ERROR(staged->Commit());
  context.PrintResult({{"name", name}, {"path", staged->destination()}},
                      absl::StrCat("Made the project ", argument,
                                   ". Its README.md has the commands that test and install it."));
  return absl::OkStatus();
}

}  // namespace

void AddNewCommand(Command plugin) {
  Command command = plugin.Add("new", "Write a small plugin project, with a test and a README");
  auto& name = command.Keep<std::string>();
  auto& language = command.Keep<std::string>();
  command.Argument("NAME", name, "The plugin's name, and that of the new folder")
      .Option("--lang", "LANG", language, "go, cpp or python")
      .Footer("Example:\n  tauctl plugin new tally --lang go")
      .Run([&](const Context& context) { return NewProject(context, name, language); });
}

}  // namespace cli
}  // namespace tau
