#include "daemon/web_host.h"

namespace tau {

absl::StatusOr<api::ServeWebResponse> WebHost::Serve(const api::ServeWebRequest& request) {
  const std::scoped_lock lock(mu_);
  if (stopped_) return absl::UnavailableError("taud is stopping");
  if (server_ && (request.port() == 0 || request.port() == server_->port())) {
    server_->SetClient(request.client());
  } else {
    WebServer::Options options = options_;
    options.client = request.client();
    options.port = request.port();
    TAU_ASSIGN_OR_RETURN(server_, WebServer::Start(std::move(options)));
  }
  api::ServeWebResponse response;
  response.set_url(server_->url());
  return response;
}

void WebHost::Stop() {
  const std::scoped_lock lock(mu_);
  stopped_ = true;
  server_.reset();
}

}  // namespace tau
