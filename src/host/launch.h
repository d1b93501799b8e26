#ifndef TAU_HOST_LAUNCH_H_
#define TAU_HOST_LAUNCH_H_

#include <string>

#include "base/environment.h"
#include "host/discovery.h"
#include "process/child.h"

namespace tau {

// Where a set of plugins runs: the daemon's, or one session's.
struct Placement {
  std::string cwd;
  Environment environment;
  // Empty for the daemon's.
  std::string session_id;
  // Each process gets a folder in it for its sockets.
  std::string socket_root;
};

// All that it takes to start one version of a plugin, now or after a crash.
struct LaunchSpec {
  PluginFile plugin;
  Placement placement;
};

// Makes the folder and those above it, and refuses them unless they are private.
absl::Status MakeSocketFolder(const std::string& folder);

// The command, environment and sandbox of the plugin's process, without the callbacks.
ChildOptions ChildOptionsFor(const LaunchSpec& spec, const std::string& socket_folder);

// A sentence on why a plugin ended before its handshake.
std::string LikelyCause(const LaunchSpec& spec, ChildExit exit, const std::string& last_words);

}  // namespace tau

#endif  // TAU_HOST_LAUNCH_H_
