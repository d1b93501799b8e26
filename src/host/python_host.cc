#include "host/python_host.h"

#include <unistd.h>

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "base/paths.h"

namespace tau {
namespace {

bool HoldsExtensions(const std::string& root) {
  namespace fs = std::filesystem;
  std::error_code error;
  for (fs::directory_iterator entry(root + "/.tau/extensions", error), end; entry != end;
       entry.increment(error)) {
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

}  // namespace

std::string PythonInterpreter(const HostConfig& config) {
  return config.python.empty() ? InstallPrefix() + "/lib/tau/python/bin/python" : config.python;
}

PluginFile PythonHostFile(const HostConfig& config, const PluginRecord& record,
                          const Workplace& workplace) {
  const std::string interpreter = PythonInterpreter(config);
  PluginFile host{
      .file = kPythonHost,
      .path = interpreter,
      .stamp = kPythonHost,
      .settings = SettingsOf(kPythonHost, config, record),
      .executable = std::make_shared<const Executable>(Executable{interpreter, interpreter}),
      .arguments = {InstallPrefix() + "/lib/tau/extension-host"},
      .python = true};
  host.settings.per_session = true;
  if (host.settings.tool_timeout == config.defaults.tool_timeout) {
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

bool MayHaveExtensions(const Workplace& workplace) {
  if (!workplace.extension_paths.empty()) return true;
  if (workplace.no_extensions) return false;
  return HoldsExtensions(HomeDir(workplace.environment)) ||
         (workplace.project_extensions && HoldsExtensions(workplace.cwd));
}

}  // namespace tau
