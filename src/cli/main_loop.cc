#include "cli/main_loop.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>

namespace tau::cli {
namespace {

std::atomic<int> wake_fd = -1;

void WakeMainLoop(int reason) {
  const int saved = errno;
  const char byte = static_cast<char>(reason);
  // It fails only on a full pipe, which wakes the loop as well.
  [[maybe_unused]] const ssize_t written = write(wake_fd, &byte, 1);
  errno = saved;
}

}  // namespace

MainLoop::MainLoop() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) return;
  wake_reader_.Reset(ends[0]);
  wake_writer_.Reset(ends[1]);
  wake_fd = ends[1];
}

MainLoop::~MainLoop() {
  closing_.request_stop();
  for (const auto& [signal, handler] : signals_) sigaction(signal, &handler.previous, nullptr);
}

void MainLoop::Post(std::function<void()> task) {
  const absl::MutexLock lock(&mu_);
  tasks_.push_back(std::move(task));
  if (tasks_.size() == 1) WakeMainLoop(0);
}

void MainLoop::OnSignal(int signal, std::function<void()> handler) {
  struct sigaction action{};
  action.sa_handler = WakeMainLoop;
  action.sa_flags = SA_RESTART;
  signals_[signal].run = std::move(handler);
  struct sigaction& previous = signals_[signal].previous;
  sigaction(signal, nullptr, &previous);
  const bool under_nohup = signal == SIGHUP && previous.sa_handler == SIG_IGN;
  if (!under_nohup) sigaction(signal, &action, nullptr);
}

bool MainLoop::Wait(int input, absl::Duration timeout) {
  std::array<pollfd, 2> watched = {{{wake_reader_.get(), POLLIN, 0}, {input, POLLIN, 0}}};
  const timespec limit = absl::ToTimespec(std::max(timeout, absl::ZeroDuration()));
  ppoll(watched.data(), watched.size(), timeout == absl::InfiniteDuration() ? nullptr : &limit,
        nullptr);
  char reason = 0;
  while (read(wake_reader_.get(), &reason, 1) == 1) {
    if (reason != 0) signals_[reason].run();
  }
  std::deque<std::function<void()>> due;
  {
    const absl::MutexLock lock(&mu_);
    due.swap(tasks_);
  }
  for (const auto& task : due) task();
  return watched[1].revents != 0;
}

}  // namespace tau::cli
