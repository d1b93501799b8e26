#ifndef TAU_CLI_ATTACHMENT_H_
#define TAU_CLI_ATTACHMENT_H_

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "cli/client.h"

namespace tau::cli {

// This client's place in one session. Destroying it is like a dropped connection.
class Attachment {
 public:
  // Called on the attachment's own thread with each event after the first snapshot, and last with
  // the error that ended the stream (OutOfRange after Detach).
  using Listener = std::function<void(absl::StatusOr<api::Event>)>;

  static absl::StatusOr<std::unique_ptr<Attachment>> Open(const Client& client,
                                                          const api::AttachRequest& request,
                                                          Listener listener);
  ~Attachment();

  const std::string& session_id() const { return session_id_; }
  // The first event. It can be taken once.
  api::Event TakeSnapshot() { return std::move(snapshot_); }
  // `reason` is quit, new or resume.
  api::DetachRequest Leave(const std::string& reason) const;

 private:
  Attachment(std::unique_ptr<EventStream> stream, api::Event snapshot, Listener listener);

  const std::unique_ptr<EventStream> stream_;
  api::Event snapshot_;
  const std::string session_id_;
  const std::string client_id_;
  std::jthread reader_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_ATTACHMENT_H_
