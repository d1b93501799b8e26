#include "process/child.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/paths.h"
#include "process/event_loop.h"
#include "process/keeper/protocol.h"
#include "process/parent.h"
#include "process/spawn.h"

namespace tau {
namespace {

using keeper::Report;
using keeper::Tag;

absl::StatusOr<std::string> EncodeOrders(const ChildOptions& options) {
  std::string orders(sizeof(size_t), '\0');
  bool has_nul = false;
  const auto add = [&](Tag tag, const std::string& value = "") {
    has_nul |= value.find('\0') != std::string::npos;
    orders.append(1, static_cast<char>(tag)).append(value).append(1, '\0');
  };
  add(Tag::kExecutable, options.executable);
  if (!options.cwd.empty()) add(Tag::kCwd, options.cwd);
  for (const std::string& argument : options.arguments) add(Tag::kArgument, argument);
  for (const std::string& entry : options.environment.Entries()) add(Tag::kVariable, entry);
  if (options.spare_descendants) add(Tag::kSpareDescendants);
  if (options.own_session) add(Tag::kOwnSession);
  if (const auto& confinement = options.confinement) {
    add(Tag::kConfine);
    for (const std::string& path : confinement->read) add(Tag::kRead, path);
    for (const std::string& path : confinement->write) add(Tag::kWrite, path);
    if (confinement->network) add(Tag::kNetwork);
    add(Tag::kMemoryBytes, absl::StrCat(confinement->memory_bytes));
  }
  if (has_nul) {
    return absl::InvalidArgumentError(absl::StrCat(
        "cannot run ", options.executable, ": an argument, path or variable holds a NUL byte"));
  }
  const size_t size = orders.size() - sizeof size;
  std::memcpy(orders.data(), &size, sizeof size);
  return orders;
}

absl::Status StartFailure(Report report, const ChildOptions& options) {
  switch (report.kind) {
    case Report::Kind::kCannotEnter:
      return absl::ErrnoToStatus(report.value,
                                 absl::StrCat("cannot enter the directory ", options.cwd));
    case Report::Kind::kCannotConfine:
      return absl::ErrnoToStatus(
          report.value, "this kernel cannot enforce the sandbox, which needs Landlock and seccomp");
    default:
      return absl::ErrnoToStatus(report.value, absl::StrCat("cannot run ", options.executable));
  }
}

// A copy that stays clear of the numbers that the keeper's descriptors get.
UniqueFd Duplicate(const UniqueFd& fd) {
  return UniqueFd(fcntl(fd.get(), F_DUPFD_CLOEXEC, keeper::kSocketFd + 1));
}

struct Link {
  static Link Of(int result, const std::array<int, 2>& ends) {
    return result == 0 ? Link{UniqueFd(ends[0]), Duplicate(UniqueFd(ends[1]))} : Link{};
  }
  static Link Pipe() {
    std::array<int, 2> ends{};
    return Of(pipe2(ends.data(), O_CLOEXEC), ends);
  }
  static Link Socket() {
    std::array<int, 2> ends{};
    return Of(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), ends);
  }

  UniqueFd ours;
  UniqueFd theirs;
};

// One of the child's output pipes.
struct OutputPipe {
  // Passes on one chunk. The number of bytes, 0 at the end, or -1 if there are none yet.
  ssize_t Read() {
    std::array<char, 65536> buffer;  // NOLINT: filled before it is read.
    const ssize_t count = read(fd, buffer.data(), buffer.size());
    if (count > 0 && on_output) on_output(string_view(buffer.data(), count));
    if (count == 0) fd = -1;
    return count;
  }

  // Passes on what the pipe holds now, and drops all that comes later.
  void Finish() {
    int waiting = 0;
    if (fd >= 0) ioctl(fd, FIONREAD, &waiting);
    for (ssize_t count = 0; waiting > 0 && (count = Read()) > 0;) waiting -= count;
    on_output = nullptr;
  }

  // Owned by `watch`.
  int fd = -1;
  std::function<void(string_view)> on_output;
  EventLoop::Handle watch;
};

// A running keeper. Its watches own it until it has been reaped. Only the first three members are
// used off the event loop.
struct Keeper : std::enable_shared_from_this<Keeper> {
  void WatchOutput(EventLoop& loop, OutputPipe& pipe, UniqueFd fd) {
    if (!fd) return;
    pipe.fd = fd.get();
    pipe.watch = loop.Watch(std::move(fd), [self = shared_from_this(), &pipe](int) {
      return pipe.fd >= 0 && pipe.Read() != 0;
    });
  }

  void Watch(EventLoop& loop, UniqueFd reports, UniqueFd handle) {
    report_watch = loop.Watch(std::move(reports), [self = shared_from_this()](int) {
      self->ReadExit();
      return false;
    });
    end_watch = loop.Watch(std::move(handle), [self = shared_from_this()](int) {
      self->ReadExit();
      waitpid(self->pid, nullptr, WNOHANG);
      self->out.watch.reset();
      self->err.watch.reset();
      return false;
    });
  }

  void ReadExit() {
    if (exited.exchange(true)) return;
    // A keeper that was killed says nothing, and takes the child with it.
    Report report{Report::Kind::kExited, SIGKILL};
    recv(socket.get(), &report, sizeof report, MSG_DONTWAIT);
    out.Finish();
    err.Finish();
    const int status = report.value;
    if (const auto notify = std::exchange(on_exit, nullptr)) {
      notify(WIFSIGNALED(status) ? ChildExit{.signal = WTERMSIG(status)}
                                 : ChildExit{.code = WEXITSTATUS(status)});
    }
  }

  pid_t pid = 0;
  UniqueFd socket;
  std::atomic<bool> exited = false;

  OutputPipe out;
  OutputPipe err;
  std::function<void(ChildExit)> on_exit;
  EventLoop::Handle report_watch;
  EventLoop::Handle end_watch;
};

class KeptChild final : public Child {
 public:
  KeptChild(std::shared_ptr<Keeper> keeper, pid_t pid) : keeper_(std::move(keeper)), pid_(pid) {}
  ~KeptChild() override {
    if (!keeper_->exited) KeptChild::Kill();
  }

  pid_t pid() const override { return pid_; }
  void Kill() override { shutdown(keeper_->socket.get(), SHUT_WR); }

  bool Contains(pid_t process) const override {
    while (process > 1 && process != keeper_->pid) process = ParentOf(process);
    return process == keeper_->pid && !keeper_->exited;
  }

 private:
  std::shared_ptr<Keeper> keeper_;
  pid_t pid_;
};

Report GiveOrders(int socket, string_view orders) {
  while (!orders.empty()) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(send(socket, orders.data(), orders.size(), MSG_NOSIGNAL));
    if (sent < 0) break;
    orders.remove_prefix(sent);
  }
  Report report{Report::Kind::kCannotFork, EPIPE};
  TEMP_FAILURE_RETRY(recv(socket, &report, sizeof report, MSG_WAITALL));
  return report;
}

}  // namespace

std::string ChildExit::ToString() const {
  if (signal == 0) return absl::StrCat("exit status ", code);
  const char* name = sigdescr_np(signal);
  return absl::StrCat("signal ", signal, " (", name != nullptr ? name : "unknown", ")");
}

absl::StatusOr<std::unique_ptr<Child>> Child::Start(EventLoop& loop, ChildOptions options) {
  static const std::string kKeeper = InstallPrefix() + "/lib/tau/tau-keeper";
  TAU_ASSIGN_OR_RETURN(const std::string orders, EncodeOrders(options));

  const UniqueFd input = Duplicate(UniqueFd(open("/dev/null", O_RDWR | O_CLOEXEC)));
  Link socket = Link::Socket();
  Link out = Link::Pipe();
  Link err = options.on_stderr ? Link::Pipe() : Link{.theirs = Duplicate(out.theirs)};
  UniqueFd reports = Duplicate(socket.ours);
  if (!input || !socket.theirs || !out.theirs || !err.theirs || !reports) {
    return ErrnoError(absl::StrCat("cannot run ", options.executable));
  }

  const auto keeper = std::make_shared<Keeper>();
  TAU_ASSIGN_OR_RETURN(keeper->pid, Spawn(kKeeper, {input.get(), out.theirs.get(), err.theirs.get(),
                                                    socket.theirs.get()}));
  socket.theirs.Reset();
  UniqueFd handle(syscall(SYS_pidfd_open, keeper->pid, 0));
  const Report report =
      handle ? GiveOrders(socket.ours.get(), orders) : Report{Report::Kind::kCannotFork, errno};
  if (report.kind != Report::Kind::kStarted) {
    shutdown(socket.ours.get(), SHUT_WR);
    TEMP_FAILURE_RETRY(waitpid(keeper->pid, nullptr, 0));
    return StartFailure(report, options);
  }

  keeper->socket = std::move(socket.ours);
  keeper->out.on_output = std::move(options.on_stdout);
  keeper->err.on_output = std::move(options.on_stderr);
  keeper->on_exit = std::move(options.on_exit);
  // A task must be copyable, and descriptors are not.
  const auto fds = std::make_shared<std::array<UniqueFd, 4>>(
      std::array{std::move(out.ours), std::move(err.ours), std::move(reports), std::move(handle)});
  loop.Post([&loop, keeper, fds] {
    auto& [out_fd, err_fd, report_fd, handle_fd] = *fds;
    keeper->WatchOutput(loop, keeper->out, std::move(out_fd));
    keeper->WatchOutput(loop, keeper->err, std::move(err_fd));
    keeper->Watch(loop, std::move(report_fd), std::move(handle_fd));
  });
  return std::make_unique<KeptChild>(keeper, report.value);
}

}  // namespace tau
