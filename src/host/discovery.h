#ifndef TAU_HOST_DISCOVERY_H_
#define TAU_HOST_DISCOVERY_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "config/config.h"
#include "host/copy_store.h"
#include "host/executable.h"
#include "host/plugin_memory.h"

namespace tau {

// What the Python host goes by, as its name and in place of a file's.
inline constexpr char kPythonHost[] = "python";

// A plugin as the folder, the config and the records describe it, before it runs.
struct PluginFile {
  // It is a guard, and its file is not there.
  bool missing() const { return stamp.empty(); }

  std::string file;
  std::string path;
  // See FileStamp.
  std::string stamp;
  // With what `tauctl plugin` has recorded merged in.
  PluginSettings settings;
  // Why it must not start.
  absl::Status problem;
  // Set by Prepare, for one that is enabled and has no problem.
  std::shared_ptr<const Executable> executable;
  // After argv[0].
  std::vector<std::string> arguments;
  bool python = false;
  // Of the Python host: the extensions within the session's reach that have judged tool calls.
  std::vector<std::string> guards;
};

// Dot files and editors' backups.
bool IsIgnoredName(const std::string& name);

// The stamp of each plugin in the folder, by file name.
std::map<std::string, std::string> ScanPlugins(const std::string& folder);

// The folder's plugins, and the guards that are missing from it, in load order.
std::vector<PluginFile> Discover(const HostConfig& config, const PluginMemory& memory);

PluginSettings SettingsOf(const std::string& file, const HostConfig& config,
                          const PluginRecord& record);

// Fixes the version that will run, or sets `problem`.
void Prepare(PluginFile& plugin, CopyStore& copies);

// Whether the bytes that would run now may do so.
absl::Status Verify(const PluginFile& plugin);

}  // namespace tau

#endif  // TAU_HOST_DISCOVERY_H_
