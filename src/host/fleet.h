#ifndef TAU_HOST_FLEET_H_
#define TAU_HOST_FLEET_H_

#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "base/paths.h"
#include "host/session_set.h"

namespace tau {

// Every plugin process of the daemon and of its sessions, and the plan that they follow.
// Thread-safe, but the caller lets one load run at a time, and holds a ticket for it.
class Fleet {
 public:
  Fleet(SetContext context, const Paths& paths);

  // Looks at the plugins folder, and gives each file that `reread` matches a process from the file
  // as it is now. Those that only `replace` matches get one of the version that they have.
  LoadReport Load(const FileFilter& reread, const FileFilter& replace);
  // Makes any start of that file that is under way fail.
  void InterruptStart(const std::string& file);
  // For the daemon's plugins, from the next load on.
  void SetEnvironment(Environment environment);

  // Blocks until the session's own plugins have started or failed.
  std::unique_ptr<SessionPlugins> OpenSession(const std::string& session_id,
                                              const Workplace& workplace, std::stop_token stop);

  Plan plan() const;
  PluginList DaemonPlugins() const { return ListOf(daemon_.members()); }
  // The daemon's, then each session's own.
  PluginSet::Members Everyone() const;
  // See PluginHost::Describe.
  std::vector<api::Plugin> Describe() const;

  CopyStore& copies() { return copies_; }
  const std::string& socket_root() const { return socket_root_; }

 private:
  // The last plugin to be tried alone.
  struct Trial {
    std::string file;
    std::stop_source stop;
  };

  Plan MakePlan(const FileFilter& reread);
  absl::Status TryAlone(const PluginFile& old, const PluginFile& plugin);
  void KeepWorkingVersions(Plan& next, LoadReport& report);
  std::vector<std::shared_ptr<SessionSet>> Sessions() const;

  const SetContext context_;
  const std::string socket_root_;
  CopyStore copies_;
  PluginSet daemon_;
  // Used by loads only.
  Environment environment_;
  bool loaded_ = false;

  mutable std::mutex mu_;
  Plan plan_;
  Trial trial_;
  std::vector<std::weak_ptr<SessionSet>> sessions_;
};

}  // namespace tau

#endif  // TAU_HOST_FLEET_H_
