#ifndef TAU_CLI_BATCH_SESSION_H_
#define TAU_CLI_BATCH_SESSION_H_

#include <functional>
#include <memory>
#include <optional>

#include "cli/attachment.h"
#include "cli/command.h"
#include "cli/event_printer.h"
#include "cli/line_dialogs.h"
#include "cli/main_loop.h"

namespace tau::cli {

// The session of a command that does one thing and exits. Whenever it waits, it prints the
// session's events and, on a terminal, asks its dialogs. Ctrl-C cancels what it waits for; a second
// one ends the process. For one thread.
class BatchSession {
 public:
  // Attaches, runs `work`, and leaves the session, which closes unless another client is in it.
  static absl::Status Run(const Context& context, api::AttachRequest request,
                          EventPrinter::Mode mode,
                          const std::function<absl::Status(BatchSession&)>& work);

  // Sets the request's session_id.
  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(rpc::Unary<Request, Response> method,
                                typename decltype(method)::Request request = {}) {
    request.set_session_id(attachment_->session_id());
    std::optional<absl::StatusOr<Response>> reply;
    loop_.Call(client_, method, std::move(request), [&](const auto& result) { reply = result; },
               {.stop = interrupt_.get_token()});
    WaitUntil([&] { return reply.has_value(); });
    if (interrupt_.stop_requested()) return Interrupted();
    return *std::move(reply);
  }

  // Waits for the turns that began since attaching, or with `promised`, for one that is to begin.
  // The error is that of a turn that failed.
  absl::Status AwaitTurns(bool promised);
  // For Ctrl-C, since leaving would not stop a turn that another client is watching. Returns
  // Interrupted().
  absl::Status CancelTurns();

 private:
  enum class Turns { kNone, kRunning, kDone };

  BatchSession(const Context& context, Client client, EventPrinter::Mode mode);
  void Handle(const absl::StatusOr<api::Event>& event);
  void FollowTurns(const api::Event& event);
  void WaitUntil(const std::function<bool()>& done);
  void Interrupt();
  void Leave();

  const Client client_;
  EventPrinter printer_;
  LineDialogs dialogs_;
  std::stop_source interrupt_;
  Turns turns_ = Turns::kNone;
  absl::Status turn_outcome_;
  bool attached_ = false;
  // Why the events ended; OK while they go on.
  absl::Status stream_end_;
  MainLoop loop_;
  std::unique_ptr<Attachment> attachment_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_BATCH_SESSION_H_
