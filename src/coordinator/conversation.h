#ifndef TAU_COORDINATOR_CONVERSATION_H_
#define TAU_COORDINATOR_CONVERSATION_H_

#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "coordinator/context.h"
#include "coordinator/feed.h"
#include "coordinator/store.h"

namespace tau {

// The history and the facts of one session. Each change goes to the store first, and to the feed
// after. Thread-safe; a reader never waits for the disk.
class Conversation {
 public:
  // What plugins can ask about, and is not stored.
  struct Live {
    ModelInfo model;
    std::string system_prompt;
    std::string last_error;
    bool cancelling = false;
  };

  // With no `store`, nothing is kept.
  Conversation(SessionStore* store, api::GetSessionResponse stored, bool show_reasoning);

  const std::string& id() const { return id_; }
  bool ephemeral() const { return store_ == nullptr; }
  Feed& feed() { return feed_; }
  const Feed& feed() const { return feed_; }

  api::SessionInfo info() const;
  Live live() const;
  // From the message with index `start` on.
  Context History(size_t start = 0) const;
  std::vector<wire::SessionEntry> entries() const;

  // The change reaches the store with the next write.
  void UpdateInfo(const std::function<void(api::SessionInfo&)>& change);
  void UpdateLive(const std::function<void(Live&)>& change);

  // Stores what the user sent while it waits, and returns the id to Append it with.
  absl::StatusOr<std::string> SaveQueued(const std::string& text);
  // A failure is logged.
  void DropQueued(const std::string& message_id);

  // Fills in any missing id, the time and the turn, and adds the message's usage and `cost` to the
  // totals. With `starts_turn`, the message is the first of a new turn. Nothing changes on an
  // error.
  absl::StatusOr<MessagePtr> Append(api::Message message, bool starts_turn = false,
                                    double cost = 0);
  absl::Status AppendEntry(const wire::SessionEntry& entry);
  // Writes the facts alone, if the session is in the store already.
  absl::Status SaveInfo();

 private:
  // Call with write_mu_ held.
  void SetInfo(const api::SessionInfo& info);
  absl::Status Write(api::SessionInfo info, std::span<const api::Message> messages,
                     std::span<const wire::SessionEntry> entries);

  SessionStore* const store_;
  const std::string id_;
  // Held through each change, so that the store and the feed see them in one order.
  std::mutex write_mu_;
  size_t entry_bytes_ = 0;
  mutable std::mutex mu_;
  api::SessionInfo info_;
  Live live_;
  Context history_;
  std::vector<wire::SessionEntry> entries_;
  Feed feed_;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_CONVERSATION_H_
