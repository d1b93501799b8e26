#ifndef TAU_CLI_CHAT_OUTBOX_H_
#define TAU_CLI_CHAT_OUTBOX_H_

#include <deque>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "cli/chat/session_link.h"

namespace tau::cli {

// Submits what the user sends one at a time, so that it arrives in order.
class Outbox {
 public:
  struct Hooks {
    std::function<void(const std::string& text)> sending;
    std::function<void(const std::string& text, const absl::StatusOr<api::SubmitResponse>&)> done;
  };

  Outbox(SessionLink& link, Hooks hooks) : link_(link), hooks_(std::move(hooks)) {}

  void Send(const std::string& text, wire::Delivery delivery);
  // Cancels the submission in flight, and gives back those behind it.
  std::vector<std::string> Cancel();
  // Call when the link broke. Gives back everything.
  std::vector<std::string> Abandon();

  bool empty() const { return requests_.empty(); }
  // When the submission in flight began.
  absl::Time since() const { return since_; }
  std::vector<std::string> Waiting() const;

 private:
  const std::string& current() const { return requests_.front().text(); }
  void SendFirst();

  SessionLink& link_;
  const Hooks hooks_;
  std::deque<api::SubmitRequest> requests_;
  std::stop_source cancel_;
  absl::Time since_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_OUTBOX_H_
