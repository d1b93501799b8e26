#ifndef TAU_CLI_CHAT_SESSION_LINK_H_
#define TAU_CLI_CHAT_SESSION_LINK_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "cli/attachment.h"
#include "cli/context.h"
#include "cli/main_loop.h"

namespace tau::cli {

// The chat's tie to the session that it is in. Events and replies come on the main loop, and those
// of a session that it has since left are dropped. For the main loop's thread.
class SessionLink {
 public:
  // An error means that the tie broke.
  using Listener = std::function<void(const absl::StatusOr<api::Event>&)>;

  SessionLink(const Context& context, MainLoop& loop, Listener listener)
      : context_(context), loop_(loop), listener_(std::move(listener)) {}

  // Gives the snapshot, and starts the daemon if it must. The session that the chat was in is left
  // for `request.reason()`, and only if the new one opens.
  absl::StatusOr<api::Event> Join(const api::AttachRequest& request);
  // With no reason, the session stays open for a client that comes back.
  void Leave(const std::string& reason);
  bool connected() const { return attachment_ != nullptr; }

  // Sets the request's session_id, if it has one. Does nothing unless connected.
  template <typename Request, typename Response, typename Done>
  void Call(rpc::Unary<Request, Response> method, typename decltype(method)::Request request,
            Done done, const CallLimits& limits = {}) {
    if (!connected()) return;
    if constexpr (requires { request.set_session_id(""); }) {
      request.set_session_id(attachment_->session_id());
    }
    const auto deliver = [this, done, era = era_](const absl::StatusOr<Response>& reply) {
      if (era == era_) done(reply);
    };
    loop_.Call(*client_, method, std::move(request), deliver, limits);
  }

 private:
  const Context& context_;
  MainLoop& loop_;
  const Listener listener_;
  std::optional<Client> client_;
  // Tells each attachment from the others; 0 while there is none.
  int era_ = 0;
  int eras_begun_ = 0;
  std::unique_ptr<Attachment> attachment_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_SESSION_LINK_H_
