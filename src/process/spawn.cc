#include "process/spawn.h"

#include <sys/wait.h>
#include <unistd.h>

// Boost.Process 1.81 uses these without including them.
#include <boost/optional.hpp>
#include <boost/type_traits.hpp>
#include <utility>
// The rest.
#include <boost/asio/io_context.hpp>
#include <boost/process/v2/posix/vfork_launcher.hpp>
#include <boost/process/v2/process.hpp>
#include <cerrno>
#include <vector>

#include "absl/strings/str_cat.h"

namespace tau {
namespace {

namespace process = boost::process::v2;

// Boost's own bind_fd is broken in 1.81.
struct BindDescriptors {
  using Launcher = process::posix::default_launcher;
  using Path = process::filesystem::path;

  process::error_code on_exec_setup(Launcher&, const Path&, const char* const*) const {
    for (size_t target = 0; target < descriptors.size(); ++target) {
      if (dup2(descriptors[target], target) < 0) return {errno, process::system_category()};
    }
    return {};
  }

  // Boost would call exit(), and so run the daemon's exit handlers on the daemon's memory.
  static void on_exec_error(Launcher&, const Path&, const char* const*,
                            const process::error_code&) {
    _exit(127);
  }

  std::array<int, 4> descriptors;
};

}  // namespace

absl::StatusOr<pid_t> Spawn(const std::string& executable, std::array<int, 4> descriptors) {
  static constexpr std::array<const char*, 1> kNoEnvironment = {nullptr};
  const std::string action = absl::StrCat("cannot run ", executable);
  process::posix::vfork_launcher launcher;
  launcher.env = kNoEnvironment.data();
  launcher.fd_whitelist = {0, 1, 2, 3};
  process::error_code error;
  try {
    // The launcher tells its context of the fork from inside the child, which shares our memory.
    // Only a context that has never been used comes through that unharmed.
    boost::asio::io_context context;
    launcher(context.get_executor(), error, executable, std::vector<std::string>(),
             BindDescriptors{descriptors})
        .detach();
  } catch (const process::system_error& thrown) {
    // With a process running, only Boost's handle to it failed, and we have no use for that.
    if (launcher.pid <= 0) error = thrown.code();
  }
  if (!error && launcher.pid > 0) return launcher.pid;
  if (launcher.pid > 0) waitpid(launcher.pid, nullptr, 0);
  return absl::ErrnoToStatus(error ? error.value() : EAGAIN, action);
}

}  // namespace tau
