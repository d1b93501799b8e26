#ifndef TAU_COORDINATOR_FEED_H_
#define TAU_COORDINATOR_FEED_H_

#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "coordinator/model.h"

namespace tau {

// One ordered stream of events, with the state that they add up to, so that a client can join at
// any time. Publishing never waits for a client. Thread-safe, and calls nothing under its lock.
class Feed {
 public:
  using EventPtr = std::shared_ptr<const api::Event>;

  // Who is there to see a dialog or a surface. A frontend that may return counts for those, but is
  // no client.
  struct Audience {
    int clients = 0;
    bool dialogs = false;
    bool components = false;
  };

  Feed(std::vector<MessagePtr> history, bool show_reasoning);

  void Publish(api::Event event);
  // For an event that goes to many feeds, none of which copies a panel.
  void Share(const EventPtr& event);
  // Publishes an event that has been made by `fill`.
  template <typename Fill>
  void Emit(Fill fill) {
    api::Event event;
    fill(event);
    Publish(std::move(event));
  }
  // Shares the message with the history, without a copy for the snapshot.
  void PublishMessage(MessagePtr message);

  // Returns the client's id. Its first event is a snapshot of this moment.
  std::string Subscribe(api::AttachRequest::Frontend frontend, bool omit_history);
  // Blocks for the client's next event. Null after `stop`, or when the stream has ended.
  EventPtr Next(const std::string& client_id, std::stop_token stop);
  // The client no longer counts in the audience. With `may_return`, a full frontend's place is kept
  // until EndLinger. Returns the number to pass to that, or 0 if no place is kept.
  int Leave(const std::string& client_id, bool may_return);
  static constexpr int kAnyLinger = -1;
  void EndLinger(int number);
  // The client's stream ends after the events that it has waiting.
  void End(const std::string& client_id);
  void EndAll();
  // Once the client calls Next no more.
  void Forget(const std::string& client_id);

  Audience audience() const;
  std::string PendingText() const;
  std::optional<api::RunningTool> FindRunningTool(const std::string& call_id) const;
  // The event that last drew each open panel.
  std::vector<EventPtr> Panels() const;
  std::set<std::string> PanelIds(const std::string& plugin) const;
  std::set<std::string> SurfaceKeys(const std::string& plugin) const;

 private:
  struct Client {
    api::AttachRequest::Frontend frontend{};
    bool omit_history = false;
    bool left = false;
    bool ended = false;
    // Its backlog was dropped, and a snapshot is owed.
    bool behind = false;
    std::deque<std::pair<EventPtr, size_t>> backlog;
    size_t backlog_bytes = 0;
  };

  void Apply(const api::Event& event);
  static bool ReplaceWaitingPanel(Client& client, const EventPtr& event, size_t bytes);
  void ApplyPanel(const EventPtr& event);
  void Deliver(const EventPtr& event);
  EventPtr SnapshotFor(const std::string& id, const Client& client) const;

  mutable std::mutex mu_;
  std::condition_variable_any changed_;
  // All of a snapshot but the messages and the panels.
  api::Snapshot state_;
  std::vector<EventPtr> panels_;
  std::vector<MessagePtr> history_;
  std::map<std::string, absl::Time> tool_starts_;
  std::map<std::string, Client> clients_;
  int lingers_ = 0;
  bool lingering_ = false;
  bool ended_ = false;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_FEED_H_
