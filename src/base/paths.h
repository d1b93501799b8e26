#ifndef TAU_BASE_PATHS_H_
#define TAU_BASE_PATHS_H_

#include <string>

#include "base/environment.h"
#include "base/status.h"

namespace tau {

// Where one daemon keeps its things. taud and tauctl both work these out from the config directory.
struct Paths {
  // `flag` is the value of --config-dir, or empty. Creates the config directory and the folder
  // above the runtime directory, and refuses that folder if it is not private.
  static absl::StatusOr<Paths> Resolve(const std::string& flag, const Environment& environment);

  std::string config_file() const { return config_dir + "/config.yaml"; }
  std::string log_file() const { return config_dir + "/tau.log"; }
  std::string database() const { return config_dir + "/taud.db"; }
  std::string plugin_state() const { return config_dir + "/plugin-state.json"; }
  // The daemon holds an exclusive flock on it while it runs.
  std::string lock_file() const { return config_dir + "/taud.lock"; }
  std::string control_socket() const { return runtime_dir + "/control"; }
  std::string control_token() const { return runtime_dir + "/token"; }

  // Absolute, with links resolved.
  std::string config_dir;
  // Below $TAU_RUNTIME_DIR, else /tmp/tau-<uid>. TMPDIR plays no part, so that every client finds
  // it, and it is at most 60 bytes long, so that sockets fit in folders below it. The daemon makes
  // it.
  std::string runtime_dir;
};

// The folder above the one that holds this executable: the build folder, or the install prefix.
std::string InstallPrefix();

// $HOME, else the user's entry in the password database.
std::string HomeDir(const Environment& environment);

// Replaces a leading `~` or `~/` with the home directory.
std::string ExpandHome(const std::string& path, const Environment& environment);

}  // namespace tau

#endif  // TAU_BASE_PATHS_H_
