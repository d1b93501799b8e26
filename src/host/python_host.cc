#include "host/python_host.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/paths.h"

namespace tau {
namespace {

namespace fs = std::filesystem;

bool HoldsExtensions(const std::string& folder) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('_') || name.starts_with('.')) continue;
    if (name.ends_with(".py") || name == "pyproject.toml" ||
        fs::exists(entry->path() / "extension.py", error) ||
        fs::exists(entry->path() / "pyproject.toml", error)) {
      return true;
    }
  }
  return false;
}

// `host.python`, else the interpreter that was installed with taud.
std::string PythonInterpreter(const HostConfig& config, const Environment& environment) {
  if (config.python.empty()) return InstallPrefix() + "/lib/tau/python/bin/python";
  if (config.python.starts_with('/')) return config.python;
  for (const string_view folder : absl::StrSplit(environment.Get("PATH"), ':')) {
    std::string path = absl::StrCat(folder, "/", config.python);
    if (absl::StartsWith(folder, "/") && access(path.c_str(), X_OK) == 0) return path;
  }
  return config.python;
}

// The files and folders in which a session finds its extensions.
std::vector<std::string> SearchPaths(const Workplace& workplace) {
  std::vector<std::string> paths = workplace.extension_paths;
  if (workplace.no_extensions) return paths;
  paths.push_back(HomeDir(workplace.environment) + "/.tau/extensions");
  if (workplace.project_extensions) paths.push_back(workplace.cwd + "/.tau/extensions");
  return paths;
}

}  // namespace

PluginFile PythonHostFile(const HostConfig& config, const PluginRecord& record,
                          const Workplace& workplace) {
  const std::string interpreter = PythonInterpreter(config, workplace.environment);
  PluginFile host{
      .file = kPythonHost,
      .path = interpreter,
      .stamp = kPythonHost,
      .settings = SettingsOf(kPythonHost, config, record),
      .executable = std::make_shared<const Executable>(Executable{interpreter, interpreter}),
      .arguments = {InstallPrefix() + "/lib/tau/extension-host"},
      .python = true};
  host.settings.per_session = true;
  if (!host.settings.own_tool_timeout) {
    host.settings.tool_timeout = absl::InfiniteDuration();
  }
  for (const std::string& path : workplace.extension_paths) {
    host.arguments.insert(host.arguments.end(), {"--extension", path});
  }
  if (workplace.project_extensions) host.arguments.emplace_back("--project-extensions");
  if (workplace.no_extensions) host.arguments.emplace_back("--no-extensions");
  if (access(interpreter.c_str(), X_OK) != 0) {
    host.problem = absl::NotFoundError(absl::StrCat(
        "extensions need Python, and there is none at ", interpreter,
        ". Set host.python in config.yaml to an interpreter that has taud's Python package, or "
        "run scripts/build with Python 3.11 or later installed"));
  }
  return host;
}

std::vector<std::string> RememberedGuards(const PluginMemory& memory, const Workplace& workplace) {
  const std::vector<std::string> roots = SearchPaths(workplace);
  std::vector<std::string> guards;
  for (const auto& [path, record] : memory.All()) {
    const auto holds_it = [&](const std::string& root) {
      const fs::path below =
          fs::path(path).lexically_normal().lexically_relative(fs::path(root).lexically_normal());
      return !below.empty() && *below.begin() != "..";
    };
    if (record.guard && std::ranges::any_of(roots, holds_it) && access(path.c_str(), F_OK) == 0) {
      guards.push_back(path);
    }
  }
  return guards;
}

bool MayHaveExtensions(const Workplace& workplace) {
  return !workplace.extension_paths.empty() ||
         std::ranges::any_of(SearchPaths(workplace), HoldsExtensions);
}

}  // namespace tau
