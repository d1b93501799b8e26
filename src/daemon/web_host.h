#ifndef TAU_DAEMON_WEB_HOST_H_
#define TAU_DAEMON_WEB_HOST_H_

#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "web/server.h"

namespace tau {

// Runs the web server from the first request for it until Stop. Thread-safe.
class WebHost {
 public:
  WebHost(std::string control_socket, std::string control_token)
      : options_{std::move(control_socket), std::move(control_token)} {}

  absl::StatusOr<api::ServeWebResponse> Serve(const api::ServeWebRequest& request);
  void Stop();

 private:
  const WebServer::Options options_;
  std::mutex mu_;
  bool stopped_ = false;
  std::unique_ptr<WebServer> server_;
};

}  // namespace tau

#endif  // TAU_DAEMON_WEB_HOST_H_
