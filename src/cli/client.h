#ifndef TAU_CLI_CLIENT_H_
#define TAU_CLI_CLIENT_H_

#include <memory>
#include <stop_token>
#include <string>

#include "absl/time/time.h"
#include "base/paths.h"
#include "base/protos.h"
#include "base/status.h"
#include "cli/rpc.h"

namespace grpc {
class Channel;
}

namespace tau::cli {

struct CallLimits {
  absl::Duration timeout = absl::InfiniteDuration();
  std::stop_token stop;
};

// The events of one Attach or Watch call. One thread reads; any may cancel.
class EventStream {
 public:
  virtual ~EventStream() = default;

  // Waits for the next event. OutOfRange when the daemon ended the stream in good order.
  virtual absl::StatusOr<api::Event> Next() = 0;
  virtual void Cancel() = 0;
};

// One connection to the daemon. Thread-safe; calls block. It never reconnects: once the daemon has
// gone, every call is Unavailable. Error messages are fit to show to the user.
class Client {
 public:
  // Unavailable if nothing listens on the daemon's socket.
  static absl::StatusOr<Client> Connect(const Paths& paths);

  // As in `client.Call(rpc::kListTools, request)`.
  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(rpc::Unary<Request, Response> method,
                                const typename decltype(method)::Request& request = {},
                                const CallLimits& limits = {}) const {
    Response response;
    TAU_RETURN_IF_ERROR(Invoke(method.name, request, response, limits));
    return response;
  }

  template <typename Request>
  std::unique_ptr<EventStream> Open(rpc::Stream<Request> method,
                                    const typename decltype(method)::Request& request = {}) const {
    return OpenStream(method.name, request);
  }

 private:
  using Message = google::protobuf::Message;

  Client(std::shared_ptr<grpc::Channel> channel, std::string token);
  absl::Status Invoke(const char* method, const Message& request, Message& response,
                      const CallLimits& limits) const;
  std::unique_ptr<EventStream> OpenStream(const char* method, const Message& request) const;

  std::shared_ptr<grpc::Channel> channel_;
  std::string token_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CLIENT_H_
