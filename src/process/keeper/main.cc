// tau-keeper stands between taud and one child. It starts the child, reports on it, and kills all
// its descendants when taud says so or dies. See protocol.h.

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <vector>

#include "process/keeper/descendants.h"
#include "process/keeper/protocol.h"
#include "process/keeper/sandbox.h"

namespace tau::keeper {
namespace {

// The daemon raises its own limit, and programs that use select() cannot cope with that.
constexpr rlim_t kUsualOpenFiles = 1024;
constexpr int kBusyRetries = 200;
constexpr useconds_t kBusyPause = 10'000;

struct Orders {
  // The values below point into it.
  std::vector<char> bytes;
  const char* executable = "";
  const char* cwd = "/";
  std::vector<char*> arguments;
  std::vector<char*> variables;
  bool spare_descendants = false;
  bool own_session = false;
  bool confine = false;
  Sandbox sandbox;
};

bool Receive(void* buffer, size_t size) {
  return recv(kSocketFd, buffer, size, MSG_WAITALL) == static_cast<ssize_t>(size);
}

void Send(Report report) { send(kSocketFd, &report, sizeof report, MSG_NOSIGNAL); }

void Take(Tag tag, char* value, Orders& orders) {
  // clang-format off
  switch (tag) {
    case Tag::kExecutable: orders.executable = value; break;
    case Tag::kArgument: orders.arguments.push_back(value); break;
    case Tag::kVariable: orders.variables.push_back(value); break;
    case Tag::kCwd: orders.cwd = value; break;
    case Tag::kSpareDescendants: orders.spare_descendants = true; break;
    case Tag::kOwnSession: orders.own_session = true; break;
    case Tag::kConfine: orders.confine = true; break;
    case Tag::kRead: orders.sandbox.read.push_back(value); break;
    case Tag::kWrite: orders.sandbox.write.push_back(value); break;
    case Tag::kNetwork: orders.sandbox.network = true; break;
    case Tag::kMemoryBytes: orders.sandbox.memory_bytes = std::strtoull(value, nullptr, 10); break;
  }
  // clang-format on
}

bool ReceiveOrders(Orders& orders) {
  size_t size = 0;
  if (!Receive(&size, sizeof size)) return false;
  orders.bytes.resize(size);
  if (!Receive(orders.bytes.data(), size)) return false;
  for (size_t at = 0; at < size; at += std::strlen(&orders.bytes[at]) + 1) {
    Take(static_cast<Tag>(orders.bytes[at]), &orders.bytes[at + 1], orders);
  }
  orders.arguments.push_back(nullptr);
  orders.variables.push_back(nullptr);
  return true;
}

// Undoes what the daemon and the keeper have set for themselves.
void ResetInheritedState() {
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = std::min(files.rlim_cur, kUsualOpenFiles);
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

// In the forked child. It returns only on failure, with errno set.
Report::Kind Become(const Orders& orders) {
  orders.own_session ? setsid() : setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // In case someone kills the keeper.
  ResetInheritedState();
  if (chdir(orders.cwd) != 0) return Report::Kind::kCannotEnter;
  if (orders.confine && !Enter(orders.sandbox)) return Report::Kind::kCannotConfine;
  // A file that was just written stays busy for as long as any fork holds the descriptor.
  for (int attempt = 0; attempt < kBusyRetries; ++attempt) {
    if (attempt > 0) usleep(kBusyPause);
    execve(orders.executable, orders.arguments.data(), orders.variables.data());
    if (errno != ETXTBSY) break;
  }
  return Report::Kind::kCannotRun;
}

Report StartChild(const Orders& orders) {
  std::array<int, 2> failure{};
  const pid_t pid = pipe2(failure.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (pid < 0) return {Report::Kind::kCannotFork, errno};
  if (pid == 0) {
    const Report report{Become(orders), errno};
    std::ignore = write(failure[1], &report, sizeof report);
    _exit(127);
  }
  close(failure[1]);
  Report report{Report::Kind::kStarted, pid};
  std::ignore = read(failure[0], &report, sizeof report);
  close(failure[0]);
  return report;
}

// Waits for a descendant to end. False once the daemon wants them all gone.
bool AwaitChange(int deaths) {
  std::array<pollfd, 2> watched{
      {{.fd = kSocketFd, .events = POLLIN}, {.fd = deaths, .events = POLLIN}}};
  TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), -1));
  signalfd_siginfo death{};
  return watched[0].revents == 0 && read(deaths, &death, sizeof death) > 0;
}

void Keep(pid_t child, bool spare_descendants) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  const int deaths = signalfd(-1, &signals, SFD_CLOEXEC);

  Descendants descendants(child);
  while (!descendants.child_status() && AwaitChange(deaths)) descendants.Reap();
  const bool spare = spare_descendants && descendants.child_status();
  if (!spare) descendants.KillAll();
  Send({Report::Kind::kExited, descendants.child_status().value_or(SIGKILL)});
  if (!spare) return;
  while (descendants.Reap() && AwaitChange(deaths)) continue;
  descendants.KillAll();
}

void LeaveTerminal() {
  const int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (terminal < 0) return;
  ioctl(terminal, TIOCNOTTY);
  close(terminal);
}

int Run() {
  // Whatever signal ends the daemon or its group, the keeper stays to clean up.
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  setpgid(0, 0);
  LeaveTerminal();
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  Orders orders;
  if (fcntl(kSocketFd, F_SETFD, FD_CLOEXEC) != 0 || !ReceiveOrders(orders)) {
    std::fputs("tau-keeper is a part of taud, and is not run by hand.\n", stderr);
    return 2;
  }
  const Report report = StartChild(orders);
  Send(report);
  if (report.kind != Report::Kind::kStarted) {
    wait(nullptr);
    return 1;
  }
  // The child's pipes must end when it and its descendants have.
  dup2(STDIN_FILENO, STDOUT_FILENO);
  dup2(STDIN_FILENO, STDERR_FILENO);
  Keep(report.value, orders.spare_descendants);
  return 0;
}

}  // namespace
}  // namespace tau::keeper

// It skips the exit handlers, since a leak checker among them would start a process of its own.
int main() { _exit(tau::keeper::Run()); }
