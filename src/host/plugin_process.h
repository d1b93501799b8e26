#ifndef TAU_HOST_PLUGIN_PROCESS_H_
#define TAU_HOST_PLUGIN_PROCESS_H_

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "broker/broker.h"
#include "broker/plugin_context.h"
#include "host/launch.h"
#include "host/patience.h"
#include "host/plugin_output.h"

namespace tau {

// One go-plugin process from launch to exit, and the connection to it. It checks its own health,
// and kills a process that is frozen or has dropped the connection. It knows nothing of Tau's
// services. Thread-safe. It keeps itself alive until the process has ended.
class PluginProcess : public std::enable_shared_from_this<PluginProcess> {
 public:
  // Blocks until the process has shaken hands and passed a health check. After an error, none runs.
  static absl::StatusOr<std::shared_ptr<PluginProcess>> Launch(const PluginContext& context,
                                                               const LaunchSpec& spec,
                                                               const Patience& patience);

  // Unique in this daemon.
  int serial() const { return serial_; }
  pid_t pid() const { return pid_; }
  int protocol() const { return protocol_; }
  const std::shared_ptr<PluginLog>& log() const { return log_; }
  RpcChannel& channel() { return *channel_; }

  // Lets the process reach `service` by Broker::kServiceId. Called once.
  absl::Status OfferHostService(std::shared_ptr<RpcHandler> service);

  // Blocks. An error says what happened as a clause. Aborted means that the process has ended, and
  // FailedPrecondition that the plugin returned an error, unless that was Unimplemented.
  absl::StatusOr<std::string> Call(const std::string& method, std::string request,
                                   const Patience& patience);

  // To be asked after a call has failed. If the connection is lost, the process will end shortly.
  bool NoticeLoss();
  // It takes no more calls.
  bool lost() const { return lost_; }
  // Kills the process unless it answers within that many spans of a few seconds. Does not block.
  void CheckHealth(int spans = 1);

  // Asks the process to exit, and kills it after a grace period. Does not block.
  void Stop();
  // `reason` is a clause, such as "it was frozen".
  void Kill(const std::string& reason);

  // `callback` gets a clause on how the process ended, on any thread, and at once if it has.
  void WhenEnded(std::function<void(const std::string&)> callback);
  // Returns that clause. The process must have been stopped or killed, or be lost.
  std::string AwaitEnd();
  std::optional<ChildExit> exit();
  // Ends a process whose start went wrong, and returns `error` with its last words. It blocks.
  absl::Status Abandon(const absl::Status& error);
  // `message`, and on further lines what the process printed last.
  std::string WithLastWords(const std::string& message);
  static std::string WithoutLastWords(const std::string& message);

 private:
  PluginProcess(PluginContext context, const LaunchSpec& spec);

  absl::Status Spawn(const LaunchSpec& spec);
  absl::Status Connect(const LaunchSpec& spec, const Patience& patience);
  void ForwardOutput();
  void OnStreamEnd(const absl::Status& status);
  void OnExit(ChildExit exit);
  void ScheduleHealthCheck();
  // Needs `mu_`.
  void AwaitHealth(int spans);
  void OnHealthReply(const absl::StatusOr<std::string>& reply);
  // A timer that does not keep this object alive.
  EventLoop::Handle After(absl::Duration delay, std::function<void(PluginProcess&)> task);

  const PluginContext context_;
  const int serial_;
  const std::string file_;
  const std::string socket_folder_;
  const std::shared_ptr<PluginLog> log_;
  PluginOutput output_;
  std::atomic<bool> lost_ = false;
  // Set during Launch.
  pid_t pid_ = 0;
  int protocol_ = 0;

  std::mutex mu_;
  std::condition_variable_any changed_;
  std::shared_ptr<Child> child_;
  std::unique_ptr<RpcChannel> channel_;
  std::unique_ptr<Broker> broker_;
  std::optional<std::string> handshake_;
  std::optional<ChildExit> exit_;
  // Why we ended it, and after the exit how it ended.
  std::string ending_;
  std::vector<std::function<void(const std::string&)>> when_ended_;
  bool health_check_pending_ = false;
  EventLoop::Handle health_timer_;
  EventLoop::Handle kill_timer_;
};

}  // namespace tau

#endif  // TAU_HOST_PLUGIN_PROCESS_H_
