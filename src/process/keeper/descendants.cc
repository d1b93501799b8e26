#include "process/keeper/descendants.h"

#include <dirent.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>

#include "process/parent.h"

namespace tau::keeper {
namespace {

constexpr std::chrono::seconds kGiveUpAfter{5};

// Only our own children are signalled: until we collect one, its pid cannot name another process.
// Their children become ours as they die.
void KillChildren() {
  DIR* processes = opendir("/proc");
  if (processes == nullptr) return;
  const pid_t self = getpid();
  while (const dirent* entry = readdir(processes)) {
    const pid_t pid = std::strtol(entry->d_name, nullptr, 10);
    if (pid <= 0 || ParentOf(pid) != self) continue;
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL);
  }
  closedir(processes);
}

void AwaitADeath() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  const timespec patience{.tv_nsec = 50'000'000};
  sigtimedwait(&signals, nullptr, &patience);
}

}  // namespace

bool Descendants::Reap() {
  while (true) {
    int status = 0;
    const pid_t pid = waitpid(-1, &status, WNOHANG);
    if (pid <= 0) return pid == 0;
    if (pid == child_ && !child_status_) child_status_ = status;
  }
}

void Descendants::KillAll() {
  if (!child_status_) {
    kill(-child_, SIGKILL);
    AwaitADeath();
  }
  const auto deadline = std::chrono::steady_clock::now() + kGiveUpAfter;
  while (Reap() && std::chrono::steady_clock::now() < deadline) {
    KillChildren();
    AwaitADeath();
  }
}

}  // namespace tau::keeper
