#ifndef TAU_COORDINATOR_SESSION_H_
#define TAU_COORDINATOR_SESSION_H_

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "coordinator/agent.h"
#include "coordinator/inbox.h"

namespace tau {

// One open session: it takes prompts and tool calls, and runs turns one at a time on a worker. It
// has no thread while it is idle. Thread-safe.
class Session : public std::enable_shared_from_this<Session> {
 public:
  // `on_idle` fires, with no lock held, each time the session has run out of work.
  Session(std::unique_ptr<Agent> agent,
          std::function<void(const std::shared_ptr<Session>&)> on_idle);

  const std::string& id() const { return agent_->conversation().id(); }
  Agent& agent() const { return *agent_; }
  Feed& feed() const { return agent_->feed(); }
  bool busy() const { return inbox_.busy(); }
  // Grows with each turn.
  int turns() const { return agent_->conversation().info().turns(); }
  // When a client last asked anything of it.
  int64_t last_active() const { return last_active_; }
  void Touch();

  // Starts the plugins and sends `session_start`. Blocks; called once.
  void Open(const std::string& reason);
  absl::Status WaitUntilOpen(std::stop_token stop);
  // The event for a process that joins or leaves, or null if none is owed.
  EventPtr Greeting(bool farewell);

  // These four are for a session that is open.
  // Returns once the prompt is stored or queued; false if a plugin has handled it.
  absl::StatusOr<bool> Submit(std::string text, wire::Delivery delivery, std::stop_token stop);
  absl::StatusOr<api::Message> CallTool(const std::string& tool, std::string arguments,
                                        std::stop_token stop);
  absl::StatusOr<std::string> CompactNow(const std::string& focus, std::stop_token stop);
  void Cancel();

  // Never waits for a plugin, since one is waiting for it.
  absl::Status SendFromPlugin(const wire::SendMessageRequest& request);
  // A client came or went.
  void AudienceChanged();

  // Admits no more work. Fails if the session is busy.
  bool Retire() { return inbox_.TryClose(false); }
  // Admits no more work, and cancels all that is under way, so that Retire soon succeeds.
  void Abandon();
  // Sends `session_shutdown` and ends the session's own plugins. Blocks; called once, when retired.
  void Close(const std::string& reason);

 private:
  enum class Phase { kStarting, kGreeting, kOpen, kClosed };

  absl::StatusOr<bool> ClaimOrQueue(Prompt& prompt, Inbox::Placement placement);
  // Stops the turn, and returns what was waiting.
  std::vector<Prompt> Interrupt();
  void SetPhase(Phase phase);
  EventPtr SessionEvent(string_view name, const std::string& reason);
  void SetRunning(bool running);
  void StartIfWaiting();
  // For the runner: runs `first`, if any, and whatever waits, then gives up the claim.
  void RunOnWorker(std::function<void()> first);
  // For the runner: gives up the claim, unless a turn waits.
  bool TryGoIdle();
  void RunQueued(Prompt prompt);
  bool HasClient() const { return feed().audience().clients > 0; }

  const std::unique_ptr<Agent> agent_;
  const std::function<void(const std::shared_ptr<Session>&)> on_idle_;
  Inbox inbox_;
  // Requested when the session closes.
  std::stop_source lifetime_;
  std::atomic<int64_t> last_active_ = 0;
  std::mutex mu_;
  std::condition_variable_any phase_changed_;
  Phase phase_ = Phase::kStarting;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_SESSION_H_
