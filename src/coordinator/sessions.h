#ifndef TAU_COORDINATOR_SESSIONS_H_
#define TAU_COORDINATOR_SESSIONS_H_

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "coordinator/dialogs.h"
#include "coordinator/screens.h"
#include "coordinator/session.h"

namespace tau {

using SessionPtr = std::shared_ptr<Session>;

absl::StatusOr<Workplace> WorkplaceOf(const api::ClientContext& client);

// The open sessions, and when they open and close: one is open while a client is attached, a turn
// runs, or a frontend may come back. Thread-safe.
class Sessions {
 public:
  struct Attachment {
    SessionPtr session;
    // For the session's feed.
    std::string client_id;
  };

  explicit Sessions(const Dependencies& dependencies);

  const Dependencies& dependencies() const { return dependencies_; }
  ToolsetCache& toolsets() { return toolsets_; }
  Dialogs& dialogs() { return dialogs_; }
  Screens& screens() { return screens_; }

  // Does not wait for the session's plugins. The caller reads the feed, and then calls Dropped.
  absl::StatusOr<Attachment> Attach(const api::AttachRequest& request);
  void Dropped(const Attachment& attachment);
  // Blocks until the session has closed, if this closes it.
  absl::Status Detach(const api::DetachRequest& request, std::stop_token stop);

  // Null unless it is open, opening or closing.
  SessionPtr Find(const std::string& id) const;
  std::vector<SessionPtr> All() const;
  // For a client's request: waits until the session is open, and marks it as active.
  absl::StatusOr<SessionPtr> Use(const std::string& id, std::stop_token stop) const;

  // The stored sessions, newest first.
  absl::StatusOr<std::vector<api::SessionInfo>> List() const;
  // These take an id or a unique start of one.
  absl::StatusOr<std::string> ResolveId(const std::string& prefix) const;
  absl::StatusOr<api::GetSessionResponse> Load(const std::string& prefix) const;
  absl::Status Delete(const std::string& prefix);

  // Cancels every turn, and blocks until every session has closed. No session opens afterwards.
  void Shutdown();

 private:
  struct Entry {
    SessionPtr session;
    std::string close_reason = "quit";
    bool closing = false;
  };

  absl::StatusOr<std::string> ChooseId(const api::AttachRequest& request,
                                       const std::string& cwd) const;
  absl::StatusOr<SessionPtr> NewSession(const api::AttachRequest& request, const std::string& id,
                                        Workplace workplace);
  // With mu_ held: whether the session is either open or closed, and not on its way.
  bool Settled(const std::string& id) const;
  void Leave(const SessionPtr& session, const std::string& client_id, bool may_return);
  void CloseIfUnused(const SessionPtr& session);
  void MarkOpen(api::SessionInfo& info) const;

  const Dependencies& dependencies_;
  ToolsetCache toolsets_;
  Dialogs dialogs_;
  Screens screens_;
  mutable std::mutex mu_;
  std::condition_variable_any changed_;
  std::map<std::string, Entry> open_;
  // Being loaded or deleted.
  std::set<std::string> in_store_work_;
  bool stopping_ = false;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_SESSIONS_H_
