#ifndef TAU_COORDINATOR_CONTEXT_H_
#define TAU_COORDINATOR_CONTEXT_H_

// The list of messages that one request is made from.

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "coordinator/model.h"

namespace tau {

// A message with its ChatMessage JSON, which is made once, when a hook first needs it. Thread-safe.
class ContextItem {
 public:
  explicit ContextItem(api::Message message) : message_(std::move(message)) {}

  const api::Message& message() const { return message_; }
  const std::string& chat_json() const;

 private:
  const api::Message message_;
  mutable std::once_flag encoded_;
  mutable std::string chat_json_;
};

using Context = std::vector<std::shared_ptr<const ContextItem>>;

inline void AddTo(Context& context, api::Message message) {
  context.push_back(std::make_shared<const ContextItem>(std::move(message)));
}

// The messages alone. Each keeps its item alive.
std::vector<MessagePtr> MessagesOf(const Context& context);

// What the model sees of a history: the latest summary, then what that does not stand for.
Context ActiveContext(const Context& history);

// Puts exactly one result directly after each tool call. A result without a call is dropped, and a
// call without a result gets one that says so.
Context PairToolResults(const Context& context);

// Removes and injects messages as a merged reply asks, and pairs the outcome. Indices refer to
// `context`; repeated ones and those out of range do nothing.
Context EditContext(const Context& context, const wire::EventResponse& edit);

// A rough count, for a provider that has not told us.
int EstimateTokens(const api::Message& message);

}  // namespace tau

#endif  // TAU_COORDINATOR_CONTEXT_H_
