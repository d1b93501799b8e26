// taud's command line, and what makes it the one daemon of a config directory.

#include <fcntl.h>
#include <sys/file.h>

#include <CLI/CLI.hpp>
#include <array>
#include <cerrno>
#include <iostream>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/files.h"
#include "base/log.h"
#include "base/unique_fd.h"
#include "base/version.h"
#include "daemon/daemon.h"
#include "daemon/systemd.h"
#include "process/tuning.h"

namespace tau {
namespace {

// AlreadyExists when another daemon holds it.
absl::StatusOr<UniqueFd> TakeLock(const Paths& paths) {
  UniqueFd lock(open(paths.lock_file().c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock) return ErrnoError(absl::StrCat("cannot open ", paths.lock_file()));
  while (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return ErrnoError(absl::StrCat("cannot lock ", paths.lock_file()));
    // A client that looks for a daemon holds a shared lock for a moment.
    if (flock(lock.get(), LOCK_SH | LOCK_NB) != 0) {
      return absl::AlreadyExistsError(absl::StrCat("a taud is already running for ",
                                                   paths.config_dir, "; `tauctl stop` ends it"));
    }
    flock(lock.get(), LOCK_UN);
    absl::SleepFor(absl::Milliseconds(1));
  }
  return lock;
}

// Returns only in the child, with the pipe on which it reports success. The parent then exits with
// 0, or with 1 if the child ends first.
absl::StatusOr<UniqueFd> Detach() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return ErrnoError("cannot detach");
  const UniqueFd reader(ends[0]);
  UniqueFd writer(ends[1]);
  const pid_t child = fork();
  if (child < 0) return ErrnoError("cannot detach");
  if (child == 0) {
    setsid();
    return writer;
  }
  writer.Reset();
  char byte = 0;
  _exit(TEMP_FAILURE_RETRY(read(reader.get(), &byte, 1)) == 1 ? 0 : 1);
}

// What a library or a crash prints goes to the log from now on.
void LeaveTerminal(const Paths& paths) {
  const UniqueFd nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  const UniqueFd log(open(paths.log_file().c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  dup2(nothing.get(), STDIN_FILENO);
  dup2(nothing.get(), STDOUT_FILENO);
  dup2(log ? log.get() : nothing.get(), STDERR_FILENO);
}

absl::Status Serve(const std::string& config_dir, bool detach, UniqueFd& success) {
  TAU_ASSIGN_OR_RETURN(const Paths paths, Paths::Resolve(config_dir, Environment::OfThisProcess()));
  const absl::StatusOr<UniqueFd> lock = TakeLock(paths);
  if (!lock.ok())
    return detach && absl::IsAlreadyExists(lock.status()) ? absl::OkStatus() : lock.status();
  if (detach) {
    TAU_ASSIGN_OR_RETURN(success, Detach());
  }
  TuneProcess();
  AdoptSystemdSocket();
  TAU_RETURN_IF_ERROR(OpenLog(paths.log_file(), !detach));
  return RunDaemon(paths, [&] {
    std::ignore = chdir("/");
    if (!detach) return;
    LeaveTerminal(paths);
    WriteAll(success.get(), "1").IgnoreError();
    success.Reset();
  });
}

}  // namespace
}  // namespace tau

int main(int argc, char** argv) {
  CLI::App app(
      "Runs an LLM agent and hosts its plugins. tauctl starts it when needed.\n"
      "SIGHUP reloads the config and the plugins; SIGTERM and SIGINT stop it.",
      "taud");
  std::string config_dir;
  bool detach = false;
  app.add_option(
         "--config-dir", config_dir,
         "Holds config.yaml, plugins/ and the data (default: $TAU_CONFIG_DIR, else ~/.config/tau)")
      ->type_name("DIR");
  app.add_flag("--detach", detach, "Go into the background once clients can connect");
  app.set_version_flag("--version", std::string("taud ") + tau::Version());
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  // A waiting parent exits when this closes, which must be after the error has been printed.
  tau::UniqueFd success;
  const absl::Status status = tau::Serve(config_dir, detach, success);
  if (status.ok()) return 0;
  std::cerr << "taud: " << tau::Printable(status.message()) << '\n';
  return 1;
}
