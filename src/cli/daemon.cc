#include "cli/daemon.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/files.h"
#include "base/unique_fd.h"
#include "base/version.h"

namespace tau::cli {
namespace {

constexpr absl::Duration kDaemonPatience = absl::Seconds(60);
constexpr absl::Duration kDaemonPoll = absl::Milliseconds(5);

bool LockIsHeld(const Paths& paths) {
  const UniqueFd lock(open(paths.lock_file().c_str(), O_RDONLY | O_CLOEXEC));
  return lock && flock(lock.get(), LOCK_SH | LOCK_NB) != 0;
}

// Returns when the daemon listens, or has found another that holds the lock.
absl::Status LaunchDaemon(const Paths& paths) {
  const UniqueFd complaints(memfd_create("taud-stderr", MFD_CLOEXEC));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const absl::Cleanup destroy = [&] { posix_spawn_file_actions_destroy(&actions); };
  posix_spawn_file_actions_adddup2(&actions, complaints.get(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

  std::array<std::string, 4> words = {InstallPrefix() + "/bin/taud", "--config-dir",
                                      paths.config_dir, "--detach"};
  std::array<char*, 5> argv = {words[0].data(), words[1].data(), words[2].data(), words[3].data()};
  pid_t pid = 0;
  errno = posix_spawn(&pid, argv[0], &actions, nullptr, argv.data(), environ);
  if (errno != 0) return ErrnoError(absl::StrCat("cannot run ", words[0]));
  int outcome = 0;
  TEMP_FAILURE_RETRY(waitpid(pid, &outcome, 0));
  if (outcome == 0) return absl::OkStatus();

  std::array<char, 8192> text{};
  const ssize_t length = pread(complaints.get(), text.data(), text.size(), 0);
  const string_view said =
      absl::StripAsciiWhitespace({text.data(), length > 0 ? size_t(length) : 0});
  return absl::FailedPreconditionError(
      absl::StrCat("taud could not start: ", said.empty() ? "see " + paths.log_file() : "",
                   absl::StripPrefix(said, "taud: ")));
}

}  // namespace

absl::StatusOr<RunningDaemon> FindDaemon(const Paths& paths) {
  TAU_ASSIGN_OR_RETURN(Client client, Client::Connect(paths));
  absl::StatusOr<api::StatusResponse> status = client.Call(rpc::kStatus, {}, {kDaemonPatience});
  if (status.ok()) return RunningDaemon{std::move(client), *std::move(status)};
  if (absl::IsDeadlineExceeded(status.status())) {
    return absl::DeadlineExceededError(absl::StrCat(
        "taud does not answer on ", paths.control_socket(), ". End its process, then try again."));
  }
  // A daemon that is going away cancels calls, and one that just replaced it has another token.
  return absl::UnavailableError(status.status().message());
}

absl::StatusOr<RunningDaemon> FindOrStartDaemon(const Paths& paths) {
  const absl::Time deadline = absl::Now() + kDaemonPatience;
  while (true) {
    absl::StatusOr<RunningDaemon> daemon = FindDaemon(paths);
    if (!absl::IsUnavailable(daemon.status())) return daemon;
    if (absl::Now() > deadline) {
      return absl::DeadlineExceededError(absl::StrCat(
          "a taud holds ", paths.lock_file(), " but cannot be reached at ", paths.control_socket(),
          ". End its process, or set TAU_RUNTIME_DIR as it was when it started."));
    }
    if (LockIsHeld(paths)) {
      absl::SleepFor(kDaemonPoll);
    } else {
      TAU_RETURN_IF_ERROR(LaunchDaemon(paths));
    }
  }
}

absl::Status StopDaemon(const Paths& paths, const RunningDaemon& daemon) {
  // The reply can be lost to the very shutdown that it reports.
  daemon.client.Call(rpc::kStop, {}, {kDaemonPatience}).IgnoreError();
  const absl::Time deadline = absl::Now() + kDaemonPatience;
  // Another client may start a new daemon at once, which then holds the lock.
  while (LockIsHeld(paths) && kill(daemon.status.pid(), 0) == 0) {
    if (absl::Now() > deadline) {
      return absl::DeadlineExceededError(absl::StrCat(
          "taud (pid ", daemon.status.pid(), ") has not stopped. See ", paths.log_file(), "."));
    }
    absl::SleepFor(kDaemonPoll);
  }
  return absl::OkStatus();
}

std::string VersionWarning(const api::StatusResponse& status) {
  if (status.version() == Version()) return "";
  return absl::StrCat("the running taud is version ", status.version(), ", and tauctl is ",
                      Version(), ". Run `tauctl stop`: the next command starts taud ", Version(),
                      ".");
}

}  // namespace tau::cli
