#ifndef TAU_CLI_MAIN_LOOP_H_
#define TAU_CLI_MAIN_LOOP_H_

#include <csignal>
#include <deque>
#include <functional>
#include <map>
#include <stop_token>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "base/unique_fd.h"
#include "base/workers.h"
#include "cli/client.h"

namespace tau::cli {

// Brings events, replies, signals and input to the one thread that calls Wait, so that a frontend's
// state needs no lock. A process has one at a time. Only Post is for other threads.
class MainLoop {
 public:
  MainLoop();
  // Cancels the calls in flight, whose replies are then dropped, and gives the signals back.
  ~MainLoop();

  void Post(std::function<void()> task);
  void OnSignal(int signal, std::function<void()> handler);

  // Makes the call on another thread. `done` runs within a later Wait.
  template <typename Request, typename Response, typename Done>
  void Call(const Client& client, rpc::Unary<Request, Response> method, Request request,
            const Done& done, const CallLimits& limits = {}) {
    workers_.Run([=, this, request = std::move(request)] {
      std::stop_source stop;
      const std::stop_callback by_caller(limits.stop, [&] { stop.request_stop(); });
      const std::stop_callback by_loop(closing_.get_token(), [&] { stop.request_stop(); });
      Post([done, reply = client.Call(method, request, {limits.timeout, stop.get_token()})] {
        done(reply);
      });
    });
  }

  // Waits until something happens or `timeout` passes, and runs the tasks and signal handlers that
  // are due. Returns whether `input` can be read; it may be -1.
  bool Wait(int input = -1, absl::Duration timeout = absl::InfiniteDuration());

 private:
  struct SignalHandler {
    std::function<void()> run;
    struct sigaction previous;
  };

  // Each byte is a signal's number, or 0 for new tasks.
  UniqueFd wake_reader_;
  UniqueFd wake_writer_;
  std::map<int, SignalHandler> signals_;
  absl::Mutex mu_;
  std::deque<std::function<void()>> tasks_ ABSL_GUARDED_BY(mu_);
  std::stop_source closing_;
  Workers workers_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_MAIN_LOOP_H_
