#ifndef TAU_COORDINATOR_TURN_H_
#define TAU_COORDINATOR_TURN_H_

#include <memory>
#include <string>
#include <vector>

#include "coordinator/agent.h"
#include "coordinator/inbox.h"

namespace tau {

// Passes a prompt through each plugin's `input` hook, in load order. False when a plugin has
// handled it. `behavior` is as in EventDetail.streaming_behavior.
absl::StatusOr<bool> RunInputHook(Agent& agent, Prompt& prompt, string_view behavior,
                                  std::stop_token stop);

// Tells frontends and plugins what is waiting.
void PublishQueue(Agent& agent, const Inbox& inbox);

// One prompt with all its model calls and tool calls. Only the session's runner makes one.
class Turn {
 public:
  Turn(Agent& agent, Inbox& inbox, Prompt prompt);

  // Stores the prompt. If that fails, there is no turn.
  absl::Status Begin();
  // Blocks until the turn has ended, and reports how on the feed.
  void Run();

 private:
  absl::Status RunSteps();
  // Whether the model has called tools, and so needs another step.
  absl::StatusOr<bool> RunStep(Model& model, int number);
  absl::StatusOr<api::Message> Reply(const Step& step, Model& model);
  absl::Status StorePrompt(Prompt prompt);
  // Stores a message of this step, and tells the plugins.
  absl::StatusOr<MessagePtr> Commit(const Step& step, api::Message message, double cost = 0);
  void Announce(const Step& step, const api::Message& message);
  void PostTurnEvent(const Dispatcher& dispatcher, const std::string& direction) const;
  void End(const absl::Status& status);

  Agent& agent_;
  Inbox& inbox_;
  Prompt prompt_;
  const std::shared_ptr<TraceRecorder> trace_;
  const std::stop_token stop_;
  // 0 until the first message is stored.
  int number_ = 0;
  // Stored, and not yet told to plugins.
  std::vector<MessagePtr> unannounced_;
  bool may_compact_ = true;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_TURN_H_
