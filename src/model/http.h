#ifndef TAU_MODEL_HTTP_H_
#define TAU_MODEL_HTTP_H_

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "base/environment.h"
#include "base/status.h"
#include "base/text.h"

namespace tau {

struct LessInAnyCase {
  bool operator()(const std::string& a, const std::string& b) const;
};
using HttpHeaders = std::map<std::string, std::string, LessInAnyCase>;

// The way to a server, by a client's variables. The daemon's own play no part.
struct HttpRoute {
  std::string proxy;
  std::string no_proxy;
  // Empty for the system's.
  std::string ca_file;
  std::string ca_dir;
};
HttpRoute RouteFor(const std::string& url, const Environment& environment);

// `url` without its `user:password@`.
std::string WithoutPassword(string_view url);

struct HttpRequest {
  std::string url;
  HttpHeaders headers;
  // Empty for a GET.
  std::string body;
  HttpRoute route;
  absl::Duration idle_timeout = absl::Minutes(1);
  absl::Duration timeout = absl::Hours(1);
};

struct HttpResponse {
  bool succeeded() const { return status / 100 == 2; }

  // Why the exchange did not run to its end: Cancelled; Unavailable, which may pass; or another
  // code, whose message says what to change.
  absl::Status failure;
  // 0 when none came.
  int status = 0;
  std::optional<absl::Duration> retry_after;
  // The start of the body, unless the status is one of success.
  std::string error_body;
};

// Makes requests on the calling thread, over connections that it keeps for later ones. It verifies
// certificates, and follows no redirect, which would take the key along. Thread-safe.
class HttpClient {
 public:
  // Takes the next piece of a successful body. Returns false when it needs no more.
  using Sink = std::function<bool(string_view)>;

  HttpClient();
  ~HttpClient();

  // Blocks until the body ends, the sink is done, a limit is reached or `stop` is requested.
  HttpResponse Send(const HttpRequest& request, const Sink& sink, std::stop_token stop);

 private:
  // libcurl cannot share connections between threads, so a request borrows a whole cache of them.
  struct Connections;

  std::unique_ptr<Connections> Borrow();
  void Return(std::unique_ptr<Connections> connections);

  std::mutex mu_;
  std::vector<std::unique_ptr<Connections>> idle_;
};

}  // namespace tau

#endif  // TAU_MODEL_HTTP_H_
