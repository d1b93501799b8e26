#ifndef TAU_HOST_SESSION_SET_H_
#define TAU_HOST_SESSION_SET_H_

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "host/plugin_set.h"

namespace tau {

// The plugin files as the last load found them, in load order.
using Plan = std::vector<PluginFile>;

// Those of one scope.
std::vector<PluginFile> FilesOfScope(const Plan& plan, bool per_session);
// Matches those of one scope. It refers to `plan`.
FileFilter HasScope(const Plan& plan, bool per_session);

// The processes that one session has to itself: its Python host, and the plugins with
// `scope: session`. Thread-safe.
class SessionSet {
 public:
  SessionSet(SetContext context, const PluginSet& daemon, Workplace workplace, Placement placement);

  // Blocks, and shows the session what went wrong. Loads take turns, and each uses the plan that
  // `latest` gives when its turn comes. True if every plugin loaded.
  bool Load(const std::function<Plan()>& latest, const FileFilter& replace);

  PluginSet& own() { return own_; }
  const std::string& id() const { return placement_.session_id; }
  // With the daemon's, in load order.
  PluginSet::Members All() const;

 private:
  const SetContext context_;
  const PluginSet& daemon_;
  const Workplace workplace_;
  const Placement placement_;
  std::mutex load_mu_;
  bool loaded_ = false;
  PluginSet own_;
};

// The session's handle on `set`, which closes it.
std::unique_ptr<SessionPlugins> HandOver(std::shared_ptr<SessionSet> set);

}  // namespace tau

#endif  // TAU_HOST_SESSION_SET_H_
