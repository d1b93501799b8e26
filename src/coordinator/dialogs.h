#ifndef TAU_COORDINATOR_DIALOGS_H_
#define TAU_COORDINATOR_DIALOGS_H_

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/status.h"
#include "coordinator/feed.h"

namespace tau {

// The questions that wait for a user. Thread-safe.
class Dialogs {
 public:
  // Shows the dialog on each feed, and blocks until the first answer, until `stop`, or until nobody
  // is left who could answer.
  wire::AskResponse Ask(const std::vector<Feed*>& feeds, api::Dialog dialog, std::stop_token stop);
  absl::Status Answer(const std::string& id, wire::AskResponse answer);
  // Call it when a feed's audience has shrunk.
  void Reconsider();

 private:
  struct Pending {
    const wire::Question& question;
    std::optional<wire::AskResponse> answer;
  };

  std::mutex mu_;
  std::condition_variable_any changed_;
  std::map<std::string, Pending*> pending_;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_DIALOGS_H_
