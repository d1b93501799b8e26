#include "cli/attachment.h"

namespace tau::cli {

absl::StatusOr<std::unique_ptr<Attachment>> Attachment::Open(const Client& client,
                                                             const api::AttachRequest& request,
                                                             Listener listener) {
  std::unique_ptr<EventStream> stream = client.Open(rpc::kAttach, request);
  TAU_ASSIGN_OR_RETURN(api::Event snapshot, stream->Next());
  return std::unique_ptr<Attachment>(
      new Attachment(std::move(stream), std::move(snapshot), std::move(listener)));
}

Attachment::Attachment(std::unique_ptr<EventStream> stream, api::Event snapshot, Listener listener)
    : stream_(std::move(stream)),
      snapshot_(std::move(snapshot)),
      session_id_(snapshot_.snapshot().session().id()),
      client_id_(snapshot_.snapshot().client_id()),
      reader_([this, listener = std::move(listener)] {
        for (bool open = true; open;) {
          absl::StatusOr<api::Event> event = stream_->Next();
          open = event.ok();
          listener(std::move(event));
        }
      }) {}

Attachment::~Attachment() { stream_->Cancel(); }

api::DetachRequest Attachment::Leave(const std::string& reason) const {
  api::DetachRequest request;
  request.set_session_id(session_id_);
  request.set_client_id(client_id_);
  request.set_reason(reason);
  return request;
}

}  // namespace tau::cli
