#ifndef TAU_WEB_SERVER_H_
#define TAU_WEB_SERVER_H_

#include <memory>
#include <string>

#include "base/protos.h"
#include "base/status.h"

namespace tau {

// Serves the web page on the loopback interface, and relays its calls to the control socket like
// any other client. Thread-safe. It has threads only while it exists, and they sleep when idle.
class WebServer {
 public:
  struct Options {
    std::string control_socket;
    std::string control_token;
    // Where the page's sessions run. The page can neither read nor change it.
    api::ClientContext client;
    // When 0, any free port.
    int port = 0;
  };

  // Returns once the port is listening.
  static absl::StatusOr<std::unique_ptr<WebServer>> Start(Options options);

  // Closes every connection, cancels the page's calls and joins the threads.
  virtual ~WebServer() = default;

  // The address to open. It holds the secret token, so it must not be logged.
  virtual std::string url() const = 0;
  virtual int port() const = 0;

  // Applies to the sessions that the page opens from now on.
  virtual void SetClient(api::ClientContext client) = 0;
};

}  // namespace tau

#endif  // TAU_WEB_SERVER_H_
