#ifndef TAU_DAEMON_RPC_ROUTER_H_
#define TAU_DAEMON_RPC_ROUTER_H_

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "base/status.h"
#include "base/workers.h"
#include "broker/rpc_loop.h"

namespace tau {

// Serves one gRPC service to callers that show the token, each call on a worker. Add every method
// before the first call; after that it is thread-safe.
class RpcRouter : public RpcHandler {
 public:
  // Writes a stream's messages. It may block for as long as the client does not read.
  using Pump = std::function<void(IncomingCall&)>;

  RpcRouter(const std::string& service, const std::string& token, Workers& workers);

  // `handler` is (const Request&, std::stop_token) -> StatusOr<Response>.
  template <typename Request, typename Handler>
  void Unary(const std::string& name, const Handler& handler) {
    methods_[prefix_ + name] = [handler](IncomingCall& call,
                                         std::stop_token stop) -> absl::StatusOr<Pump> {
      TAU_ASSIGN_OR_RETURN(const Request request, Parse<Request>(call));
      TAU_ASSIGN_OR_RETURN(const auto response, handler(request, std::move(stop)));
      call.Reply(response.SerializeAsString());
      return Pump();
    };
  }

  // `handler` is (const Request&, std::stop_token) -> StatusOr<Pump>.
  template <typename Request, typename Handler>
  void Stream(const std::string& name, const Handler& handler) {
    methods_[prefix_ + name] = [handler](IncomingCall& call,
                                         std::stop_token stop) -> absl::StatusOr<Pump> {
      TAU_ASSIGN_OR_RETURN(const Request request, Parse<Request>(call));
      return handler(request, std::move(stop));
    };
  }

  void Handle(std::shared_ptr<IncomingCall> call) override;

  // Refuses further calls, and cancels those that are running.
  void Stop();
  // Blocks until no handler is running. Pumps may still be.
  void Drain();

 private:
  using Method = std::function<absl::StatusOr<Pump>(IncomingCall&, std::stop_token)>;

  template <typename Request>
  static absl::StatusOr<Request> Parse(const IncomingCall& call) {
    Request request;
    if (request.ParseFromString(call.request())) return request;
    return absl::InvalidArgumentError("the request does not parse; is its text valid UTF-8?");
  }

  absl::Status Admit(const IncomingCall& call);
  void Run(const Method& method, IncomingCall& call);

  const std::string prefix_;
  const std::string token_hash_;
  Workers& workers_;
  std::map<std::string, Method> methods_;
  std::stop_source stop_;
  std::mutex mu_;
  std::condition_variable handler_returned_;
  int running_ = 0;
};

}  // namespace tau

#endif  // TAU_DAEMON_RPC_ROUTER_H_
