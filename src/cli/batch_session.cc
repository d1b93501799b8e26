#include "cli/batch_session.h"

#include <unistd.h>

#include <csignal>

namespace tau::cli {

BatchSession::BatchSession(const Context& context, Client client, EventPrinter::Mode mode)
    : client_(std::move(client)), printer_(context, mode), dialogs_(context.err) {}

absl::Status BatchSession::Run(const Context& context, api::AttachRequest request,
                               EventPrinter::Mode mode,
                               const std::function<absl::Status(BatchSession&)>& work) {
  TAU_ASSIGN_OR_RETURN(Client client, context.Connect());
  BatchSession session(context, std::move(client), mode);
  if (isatty(STDIN_FILENO) && context.err.is_terminal()) {
    request.set_frontend(api::AttachRequest::FRONTEND_DIALOGS);
  }
  // A client that falls behind finds what it missed in the history of a new snapshot.
  request.set_omit_history(mode == EventPrinter::Mode::kAside);
  const auto listener = [&session](absl::StatusOr<api::Event> event) {
    session.loop_.Post([&session, event = std::move(event)] { session.Handle(event); });
  };
  TAU_ASSIGN_OR_RETURN(session.attachment_, Attachment::Open(session.client_, request, listener));
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    session.loop_.OnSignal(signal, [&session] { session.Interrupt(); });
  }
  session.Handle(session.attachment_->TakeSnapshot());
  absl::Status outcome = work(session);
  session.Leave();
  return outcome;
}

absl::Status BatchSession::AwaitTurns(bool promised) {
  const auto finished = [&] {
    return turns_ == Turns::kDone || (turns_ == Turns::kNone && !promised);
  };
  WaitUntil([&] { return finished() || !stream_end_.ok() || interrupt_.stop_requested(); });
  if (interrupt_.stop_requested()) return CancelTurns();
  return finished() ? turn_outcome_ : stream_end_;
}

absl::Status BatchSession::CancelTurns() {
  api::CancelRequest cancel;
  cancel.set_session_id(attachment_->session_id());
  client_.Call(rpc::kCancel, cancel).IgnoreError();
  return Interrupted();
}

void BatchSession::Handle(const absl::StatusOr<api::Event>& event) {
  if (!event.ok()) {
    stream_end_ = event.status();
    return;
  }
  printer_.Print(*event);
  dialogs_.Apply(*event);
  FollowTurns(*event);
}

void BatchSession::FollowTurns(const api::Event& event) {
  // An `idle` that ends a turn from before this client came is not the one to wait for.
  if (event.has_turn_started() || !event.queue().follow_up().empty()) {
    turns_ = Turns::kRunning;
  } else if (event.has_idle() && turns_ == Turns::kRunning) {
    turns_ = Turns::kDone;
  } else if (event.has_snapshot() && std::exchange(attached_, true)) {
    turns_ = event.snapshot().session().running() ? Turns::kRunning : Turns::kDone;
  } else if (event.has_turn_ended() && turns_ == Turns::kRunning) {
    const api::TurnEnded& ended = event.turn_ended();
    if (ended.cancelled()) turn_outcome_ = absl::AbortedError("the turn was cancelled");
    if (!ended.error().empty()) turn_outcome_ = absl::AbortedError(ended.error());
  }
}

void BatchSession::WaitUntil(const std::function<bool()>& done) {
  while (!done()) {
    if (!loop_.Wait(dialogs_.asking() ? STDIN_FILENO : -1) || !dialogs_.asking()) continue;
    // An answer fails only if another client's came first, or the daemon has gone.
    if (const auto answer = dialogs_.ReadAnswer())
      client_.Call(rpc::kAnswer, *answer).IgnoreError();
  }
}

void BatchSession::Interrupt() {
  interrupt_.request_stop();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_DFL);
}

void BatchSession::Leave() {
  // The stream's last events carry what plugins say as the session shuts down.
  loop_.Call(client_, rpc::kDetach, attachment_->Leave("quit"),
             [this](const auto& reply) { stream_end_.Update(reply.status()); });
  WaitUntil([&] { return !stream_end_.ok(); });
  printer_.EndLine();
}

}  // namespace tau::cli
