#include "host/discovery.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace tau {
namespace {

constexpr std::array kBackupEndings = {"~",     ".bak", ".swp",      ".swo",     ".tmp",
                                       ".orig", ".old", ".dpkg-new", ".dpkg-old"};

absl::Status MissingGuard(const std::string& path) {
  if (access(path.c_str(), F_OK) == 0) {
    return absl::NotFoundError(
        absl::StrCat(path, " is not an executable file. Run `chmod +x` on it, then reload"));
  }
  return absl::NotFoundError(absl::StrCat(path, " is missing. Put it back, then reload"));
}

}  // namespace

bool IsIgnoredName(const std::string& name) {
  return name.starts_with('.') || (name.starts_with('#') && name.ends_with('#')) ||
         std::ranges::any_of(kBackupEndings, [&](const char* ending) {
           return absl::EndsWithIgnoreCase(name, ending);
         });
}

std::map<std::string, std::string> ScanPlugins(const std::string& folder) {
  namespace fs = std::filesystem;
  constexpr auto kExecutable =
      fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
  std::map<std::string, std::string> stamps;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    const fs::file_status status = entry->status(error);
    if (!IsIgnoredName(name) && fs::is_regular_file(status) &&
        (status.permissions() & kExecutable) != fs::perms::none) {
      stamps[name] = FileStamp(entry->path());
    }
  }
  return stamps;
}

PluginSettings SettingsOf(const std::string& file, const HostConfig& config,
                          const PluginRecord& record) {
  PluginSettings settings = config.For(file);
  settings.enabled = record.enabled.value_or(settings.enabled);
  if (settings.sha256.empty()) settings.sha256 = record.sha256;
  return settings;
}

std::vector<PluginFile> Discover(const HostConfig& config, const PluginMemory& memory) {
  std::map<std::string, std::string> stamps = ScanPlugins(config.plugins_dir);
  for (const auto& [file, settings] : config.plugins) {
    if (settings.block_on_failure.value_or(false) && file != kPythonHost) stamps.try_emplace(file);
  }
  for (const auto& [file, record] : memory.All()) {
    if (file.starts_with('/')) continue;  // A Python extension.
    if (record.guard && config.For(file).block_on_failure.value_or(true)) stamps.try_emplace(file);
  }

  const absl::Status folder = CheckOnlyOwnerWrites(config.plugins_dir);
  std::vector<PluginFile> plugins;
  plugins.reserve(stamps.size());
  for (const auto& [file, stamp] : stamps) {
    const std::string path = absl::StrCat(config.plugins_dir, "/", file);
    plugins.push_back({.file = file,
                       .path = path,
                       .stamp = stamp,
                       .settings = SettingsOf(file, config, memory.Of(file)),
                       .problem = stamp.empty() ? MissingGuard(path) : folder});
    if (file != ValidUtf8(file)) {
      plugins.back().file = ValidUtf8(file);
      plugins.back().problem = absl::InvalidArgumentError("its name is not UTF-8. Rename the file");
    }
  }
  return plugins;
}

void Prepare(PluginFile& plugin, CopyStore& copies) {
  if (!plugin.settings.enabled) return;
  if (plugin.problem.ok()) plugin.problem = CheckOnlyOwnerWrites(plugin.path);
  if (!plugin.problem.ok()) return;
  const auto executable = copies.Prepare(plugin.path, plugin.settings.private_copy);
  plugin.problem = executable.status();
  if (!executable.ok()) return;
  plugin.executable = *executable;
  plugin.problem = Verify(plugin);
}

absl::Status Verify(const PluginFile& plugin) {
  if (plugin.python) return absl::OkStatus();
  const std::string& path = plugin.executable->path;
  TAU_RETURN_IF_ERROR(CheckOnlyOwnerWrites(path));
  if (plugin.settings.sha256.empty()) return absl::OkStatus();
  TAU_ASSIGN_OR_RETURN(const std::string hash, HashFile(path));
  if (hash == plugin.settings.sha256) return absl::OkStatus();
  return absl::PermissionDeniedError(
      absl::StrCat("its sha256 is ", hash, ", and ", plugin.settings.sha256,
                   " is pinned. If you trust the change, run `tauctl plugin pin ", plugin.file,
                   "`, or update `sha256` in config.yaml and reload"));
}

}  // namespace tau
