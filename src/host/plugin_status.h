#ifndef TAU_HOST_PLUGIN_STATUS_H_
#define TAU_HOST_PLUGIN_STATUS_H_

#include <memory>
#include <string>

#include "coordinator/plugin.h"
#include "host/discovery.h"

namespace tau {

enum class PluginPhase { kStarting, kReady, kRestarting, kFailed, kDisabled };

// What can be said of a plugin at one moment.
struct PluginStatus {
  // As the coordinator is to see it.
  PluginInfo Info() const;
  api::Plugin Describe() const;
  // Whether it belongs in a PluginList.
  bool Listed() const;
  // A process serves it, or soon will again.
  bool Up() const { return phase == PluginPhase::kReady || phase == PluginPhase::kRestarting; }
  OnFailure on_failure() const;
  const std::string& name() const;

  PluginPhase phase = PluginPhase::kStarting;
  // As it was last found, whichever version runs.
  PluginFile plugin;
  PluginRecord record;
  // Null if it never ran.
  std::shared_ptr<const PluginInfo> declared;
  pid_t pid = 0;
  int protocol = 0;
  int restarts = 0;
  std::string error;
};

}  // namespace tau

#endif  // TAU_HOST_PLUGIN_STATUS_H_
