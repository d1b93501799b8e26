#include "daemon/control_socket.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/log.h"

namespace tau {
namespace {

// Long enough for whoever is removing the directory to finish.
constexpr absl::Duration kRepairDelay = absl::Milliseconds(200);

absl::Status MakeRuntimeDirectory(const Paths& paths) {
  // This makes the folder above it, and checks that it is private.
  TAU_RETURN_IF_ERROR(Paths::Resolve(paths.config_dir, Environment::OfThisProcess()).status());
  if (mkdir(paths.runtime_dir.c_str(), 0700) == 0 || errno == EEXIST) return absl::OkStatus();
  return ErrnoError(absl::StrCat("cannot create ", paths.runtime_dir));
}

// It means nothing after a restart, so it is not worth a sync.
absl::Status WriteToken(const std::string& path, const std::string& token) {
  const UniqueFd file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (file && WriteAll(file.get(), token).ok()) return absl::OkStatus();
  return ErrnoError(absl::StrCat("cannot write ", path));
}

}  // namespace

absl::Status ControlSocket::PrepareDirectory(const Paths& paths) {
  std::error_code ignored;
  std::filesystem::remove_all(paths.runtime_dir, ignored);
  return MakeRuntimeDirectory(paths);
}

ControlSocket::ControlSocket(Paths paths, std::string token, EventLoop& loop, Timers& timers,
                             RpcLoop& rpc, std::weak_ptr<RpcHandler> handler)
    : paths_(std::move(paths)),
      token_(std::move(token)),
      loop_(loop),
      timers_(timers),
      rpc_(rpc),
      handler_(std::move(handler)) {}

absl::Status ControlSocket::Listen() {
  const std::scoped_lock lock(mu_);
  const auto exists = [](const std::string& path) { return access(path.c_str(), F_OK) == 0; };
  if (closed_ || (listener_ && exists(paths_.control_socket()) && exists(paths_.control_token()))) {
    return absl::OkStatus();
  }
  watch_.reset();
  listener_.reset();
  TAU_RETURN_IF_ERROR(MakeRuntimeDirectory(paths_));
  // systemd-tmpfiles leaves a directory alone while it is locked.
  directory_lock_.Reset(open(paths_.runtime_dir.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  flock(directory_lock_.get(), LOCK_SH | LOCK_NB);
  TAU_RETURN_IF_ERROR(WriteToken(paths_.control_token(), token_));
  const auto on_accept = [this](UniqueFd connection, PeerCredentials peer) {
    if (peer.uid == geteuid()) rpc_.Serve(std::move(connection), handler_);
  };
  TAU_ASSIGN_OR_RETURN(listener_, UnixListener::Listen(loop_, paths_.control_socket(), on_accept));
  WatchDirectory();
  return absl::OkStatus();
}

void ControlSocket::WatchDirectory() {
  UniqueFd changes(inotify_init1(IN_CLOEXEC));
  // The user's inotify instances may all be taken. The daemon works without this repair.
  if (inotify_add_watch(changes.get(), paths_.runtime_dir.c_str(), IN_DELETE | IN_MOVED_FROM) < 0)
    return;
  watch_ = loop_.Watch(std::move(changes), [this, &timers = timers_](int fd) {
    std::array<char, 4096> events{};
    while (read(fd, events.data(), events.size()) > 0) {
    }
    timers.After(kRepairDelay, [this] {
      if (const absl::Status status = Listen(); !status.ok())
        Log(LogLevel::kError, "taud", status.message());
    });
    return true;
  });
}

void ControlSocket::Close() {
  const std::scoped_lock lock(mu_);
  closed_ = true;
  watch_.reset();
  listener_.reset();
}

}  // namespace tau
