#ifndef TAU_COORDINATOR_MIRROR_H_
#define TAU_COORDINATOR_MIRROR_H_

#include <mutex>
#include <string>

#include "coordinator/conversation.h"
#include "coordinator/dispatcher.h"

namespace tau {

// Shows a conversation to plugins, and keeps current the copies of those that ask for
// `session_update`. Thread-safe.
class Mirror {
 public:
  Mirror(const Conversation& conversation, std::string cwd);

  // With the whole transcript and the entries.
  wire::SessionContext WholeContext() const;
  std::string ChatSessionStateJson() const;

  // Posts what has changed since the last call, if anything has.
  void Sync(const Dispatcher& dispatcher);

 private:
  wire::SessionContext Facts() const;

  const Conversation& conversation_;
  const std::string cwd_;
  // Held while posting, to keep updates in order.
  std::mutex mu_;
  size_t synced_messages_;
  std::string synced_facts_;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_MIRROR_H_
