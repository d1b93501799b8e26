#ifndef TAU_HOST_CALL_ROUTER_H_
#define TAU_HOST_CALL_ROUTER_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "host/extension.h"
#include "host/lane.h"
#include "host/metrics.h"

namespace tau {

struct PluginRequest {
  static RpcBody BodyOf(const std::shared_ptr<const EncodedEvent>& event) {
    return {.owner = event, .head = event->request, .tail = event->detail};
  }

  CallKind kind;
  CallContext context;
  // The tail goes only to a method of AgentExtensionService.
  RpcBody body;
  absl::Duration timeout;
  // Once this call has been sent, the process gets no other. PauseWaitingCalls leaves it out.
  bool last = false;
};

struct PluginAnswer {
  // See Plugin for the form of an error.
  absl::StatusOr<std::string> bytes;
  // Who answered. Null if the error is not the plugin's own.
  std::shared_ptr<Extension> from;
};

// Takes one plugin's calls and events to whichever process serves it, in order and within their
// timeouts. Calls are sent on the caller's thread and answered on the RPC loop's. Thread-safe; it
// holds no lock while it sends or calls back.
class CallRouter : public CallsInFlight, public std::enable_shared_from_this<CallRouter> {
 public:
  using Done = std::function<void(PluginAnswer)>;
  using Events = std::vector<std::shared_ptr<const EncodedEvent>>;

  // `on_event_trouble` hears of a posted event that failed or was dropped. Calls wait at first.
  CallRouter(PluginContext context, std::shared_ptr<PluginMetrics> metrics,
             std::function<void(const std::string& session_id, string_view what)> on_event_trouble);

  // `done` fires exactly once, and must not block.
  void Call(PluginRequest request, Done done);
  PluginAnswer CallAndWait(PluginRequest request);
  void Post(std::shared_ptr<const EncodedEvent> event);
  void PostDelta(const std::string& session_id, string_view event, string_view text, bool first);
  // Shows the failure or the diagnostics of an event whose reply has no other effect.
  void ReportOn(const EncodedEvent& event, const PluginAnswer& answer);
  void SetEventTimeout(absl::Duration timeout);

  // None of these three touches the calls that have been sent.
  // Calls go to `extension`, after the greeting of their session.
  void Serve(std::shared_ptr<Extension> extension, const Events& greeting);
  // Calls wait.
  void Hold();
  // Calls get an answer at once, also those that wait, and events are dropped.
  void Refuse(const absl::StatusOr<std::string>& hook_answer, const absl::Status& other_answer);

  // Waits for the calls that the process has now.
  void AwaitCalls(const Extension& extension, const Patience& patience);
  // While the result lives, time does not count for the calls that wait.
  std::shared_ptr<const void> PauseWaitingCalls() { return BeginPause(std::nullopt); }
  // Gives a session's events until `deadline` to arrive, and forgets the session.
  void FinishSession(const std::string& session_id, std::chrono::steady_clock::time_point deadline);

  std::vector<Caller::Serving> Serving(int process, const std::string& call_id) override;
  std::shared_ptr<const void> PauseTimers(const std::string& session_id) override {
    return BeginPause(session_id);
  }

 private:
  using Clock = std::chrono::steady_clock;
  class Locked;

  struct PendingCall {
    uint64_t id = 0;
    PluginRequest request;
    Done done;
    Clock::time_point began = Clock::now();
    Clock::time_point deadline;
    // Null while it waits.
    std::shared_ptr<Extension> target;
    std::shared_ptr<OutgoingCall> rpc;
    std::optional<std::stop_callback<std::function<void()>>> on_stop;
  };
  struct SessionLane {
    bool Idle() const { return waiting.empty() && event_in_flight == 0; }
    bool Unused() const { return Idle() && (session_closed || !waiting.has_snapshot()); }

    Lane waiting;
    // The posted event that has been sent and not answered, or 0.
    uint64_t event_in_flight = 0;
    bool session_closed = false;
  };
  // A session's calls, or else all the calls that wait.
  using PauseScope = std::optional<std::string>;
  struct Pause {
    int holders = 0;
    Clock::time_point since;
  };
  struct Refusal {
    PluginAnswer For(CallKind kind) const { return {kind == CallKind::kHook ? hook : other}; }

    absl::StatusOr<std::string> hook;
    absl::Status other;
  };

  // Each that takes a Locked runs under the lock, and leaves its side effects for afterwards.
  bool Serves() const { return current_ && !current_->process().lost(); }
  void Send(Locked& locked, PendingCall& call, std::shared_ptr<Extension> target);
  void SendEvent(Locked& locked, SessionLane& lane,
                 const std::shared_ptr<const EncodedEvent>& event);
  void Pump(Locked& locked, const std::string& session_id);
  void Finish(Locked& locked, uint64_t id, PluginAnswer answer);
  void Abandon(Locked& locked, uint64_t id, const absl::Status& reason);
  void NoteDropped(Locked& locked, const std::string& session_id, size_t events);
  SessionLane& LaneOf(const std::string& session_id);

  void OnReply(uint64_t id, bool agent_route, absl::StatusOr<std::string> reply);

  // In call_timers.cc.
  void StartTimer(PendingCall& call);
  void WakeBy(Clock::time_point time);
  void ExpireCalls();
  static bool Covers(const PauseScope& scope, const PendingCall& call);
  std::shared_ptr<const void> BeginPause(const PauseScope& scope);
  void EndPause(const PauseScope& scope);

  const PluginContext context_;
  const std::shared_ptr<PluginMetrics> metrics_;
  const std::function<void(const std::string&, string_view)> on_event_trouble_;
  std::atomic<uint64_t> next_id_ = 1;
  RateLimit drop_reports_{1, 0.1};

  std::mutex mu_;
  std::condition_variable_any call_ended_;
  absl::Duration event_timeout_ = absl::InfiniteDuration();
  std::shared_ptr<Extension> current_;
  std::optional<Refusal> refusal_;
  // Those that wait and those that have been sent.
  std::map<uint64_t, std::shared_ptr<PendingCall>> calls_;
  // By session id; `schedule` has the empty one. An unused lane is removed.
  std::map<std::string, SessionLane> lanes_;
  // Who waits in FinishSession, by session id. Many sessions may close at once.
  std::multimap<std::string, std::condition_variable*> finishing_;
  std::map<PauseScope, Pause> pauses_;
  // One timer serves every call. It is moved only for an earlier deadline, so most calls cost none.
  EventLoop::Handle watchdog_;
  Clock::time_point watchdog_at_ = Clock::time_point::max();
};

// Holds the router's lock, and runs what was put off once it has let go.
class CallRouter::Locked {
 public:
  explicit Locked(CallRouter& router) : lock_(router.mu_) {}
  ~Locked() {
    lock_.unlock();
    for (const auto& effect : later_) effect();
  }

  void Later(std::function<void()> effect) { later_.push_back(std::move(effect)); }

 private:
  std::unique_lock<std::mutex> lock_;
  std::vector<std::function<void()>> later_;
};

}  // namespace tau

#endif  // TAU_HOST_CALL_ROUTER_H_
