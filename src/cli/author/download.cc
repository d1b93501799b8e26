#include "cli/author/download.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/unique_fd.h"

namespace tau::cli {
namespace {

absl::StatusOr<pid_t> StartCurl(const std::string& url, UniqueFd output) {
  // clang-format off
  const char* const arguments[] = {
      "curl", "--disable", "--silent", "--show-error", "--fail", "--globoff", "--location",
      "--proto", "=http,https",
      "--connect-timeout", "30",
      "--speed-time", "60",
      "--url", url.c_str(), nullptr};
  // clang-format on
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, "curl", &actions, nullptr, const_cast<char* const*>(arguments), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return pid;
  return absl::FailedPreconditionError(
      absl::StrCat("cannot run curl: ", std::generic_category().message(error),
                   ". Install it, or download the file yourself and give its path."));
}

}  // namespace

absl::StatusOr<std::string> Download(const std::string& url, size_t max_bytes) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return ErrnoError("cannot make a pipe");
  const UniqueFd input(ends[0]);
  TAU_ASSIGN_OR_RETURN(const pid_t curl, StartCurl(url, UniqueFd(ends[1])));

  std::string bytes;
  std::array<char, 65536> buffer{};
  while (bytes.size() <= max_bytes) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(input.get(), buffer.data(), buffer.size()));
    if (count <= 0) break;
    bytes.append(buffer.data(), count);
  }
  const bool too_large = bytes.size() > max_bytes;
  if (too_large) kill(curl, SIGKILL);
  int status = -1;
  TEMP_FAILURE_RETRY(waitpid(curl, &status, 0));
  if (too_large) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the download is over the limit of ", max_bytes, " bytes"));
  }
  if (status != 0) return absl::UnavailableError("the download failed. Check the URL.");
  return bytes;
}

}  // namespace tau::cli
