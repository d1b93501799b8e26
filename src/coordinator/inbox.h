#ifndef TAU_COORDINATOR_INBOX_H_
#define TAU_COORDINATOR_INBOX_H_

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/protos.h"
#include "base/status.h"
#include "coordinator/trace.h"

namespace tau {

// A message on its way into the conversation.
struct Prompt {
  std::string text;
  // Set once it is in the store as a queued message.
  std::string id;
  std::string custom_type;
  std::string details_json;
  // A plugin sent it, so it starts a turn only while a client is attached.
  bool from_plugin = false;
  // It has yet to pass the `input` hook.
  bool needs_input_hook = false;
  // Holds that hook's steps.
  std::shared_ptr<TraceRecorder> trace = std::make_shared<TraceRecorder>();
};

// Decides who runs a session, and holds the messages that wait. A session has at most one runner,
// which alone adds to its history. Thread-safe.
class Inbox {
 public:
  enum class Placement { kSteer, kFollowUp, kWithNextTurn };

  // Makes the caller the runner, if there is none.
  bool TryClaim();
  // Like TryClaim, but queues the prompt if there is a runner.
  absl::StatusOr<bool> ClaimOrAdd(const Prompt& prompt, Placement placement);
  absl::Status Add(Prompt prompt, Placement placement);

  // For the runner. Cancel requests a stop on the token, until the next TakeNextTurn.
  std::stop_token stop() const;
  std::vector<Prompt> TakeSteering();
  std::vector<Prompt> TakeHeld();
  std::optional<Prompt> TakeNextTurn(bool client_attached);
  // Gives up the claim, unless a prompt has come that TakeNextTurn would return. `on_release`
  // runs before anyone else can claim or add, and must not call the inbox.
  bool TryRelease(bool client_attached, const std::function<void()>& on_release);

  bool HasNextTurn(bool client_attached) const;
  bool busy() const;
  api::Queue Describe() const;

  // Stops the running turn and drops what waits, which it returns.
  std::vector<Prompt> Cancel();
  // Admits no further claim or prompt. Fails if there is a runner, unless `even_if_busy`.
  bool TryClose(bool even_if_busy);

 private:
  absl::Status AddLocked(Prompt prompt, Placement placement);
  bool ClaimLocked();
  bool HasNextTurnLocked(bool client_attached) const;

  mutable std::mutex mu_;
  bool claimed_ = false;
  bool closed_ = false;
  std::stop_source stop_;
  std::deque<Prompt> steering_;
  std::deque<Prompt> follow_up_;
  std::deque<Prompt> held_;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_INBOX_H_
