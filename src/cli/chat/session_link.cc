#include "cli/chat/session_link.h"

namespace tau::cli {
namespace {

// The daemon goes on closing the session after this; the user need not wait for a slow plugin.
constexpr absl::Duration kLeavePatience = absl::Seconds(3);

}  // namespace

absl::StatusOr<api::Event> SessionLink::Join(const api::AttachRequest& request) {
  if (!connected()) {
    TAU_ASSIGN_OR_RETURN(client_, context_.Connect());
  }
  const int era = ++eras_begun_;
  const auto forward = [this, era](absl::StatusOr<api::Event> event) {
    loop_.Post([this, era, event = std::move(event)] {
      if (era != era_) return;
      if (!event.ok()) {
        attachment_.reset();
        era_ = 0;
      }
      listener_(event);
    });
  };
  TAU_ASSIGN_OR_RETURN(std::unique_ptr<Attachment> joined,
                       Attachment::Open(*client_, request, forward));
  Leave(request.reason());
  attachment_ = std::move(joined);
  era_ = era;
  return attachment_->TakeSnapshot();
}

void SessionLink::Leave(const std::string& reason) {
  if (!connected()) return;
  client_->Call(rpc::kDetach, attachment_->Leave(reason), {kLeavePatience}).IgnoreError();
  attachment_.reset();
  era_ = 0;
}

}  // namespace tau::cli
