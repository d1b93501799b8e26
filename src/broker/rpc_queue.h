#ifndef TAU_BROKER_RPC_QUEUE_H_
#define TAU_BROKER_RPC_QUEUE_H_

// What the client and server halves of RpcLoop share. For src/broker/rpc_*.cc alone.

#include <grpcpp/completion_queue.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/support/byte_buffer.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "broker/rpc_loop.h"

namespace tau {

// The completion queue, and a count of the calls that may still add to it.
class RpcQueue {
 public:
  using Completion = std::function<void(bool ok)>;

  // The queue stays open while one of these lives.
  class Use {
   public:
    explicit Use(RpcQueue& queue) : queue_(queue) { ++queue_.uses_; }
    Use(const Use&) = delete;
    ~Use() { --queue_.uses_; }

    grpc::ServerCompletionQueue* get() const { return queue_.queue_.get(); }

   private:
    RpcQueue& queue_;
  };

  explicit RpcQueue(std::unique_ptr<grpc::ServerCompletionQueue> queue)
      : queue_(std::move(queue)) {}

  // A tag for one operation. The loop runs `completion` and frees it.
  static void* Tag(Completion completion) { return new Completion(std::move(completion)); }

  // Runs completions until Shutdown.
  void Run();
  // Waits until the queue is not in use.
  void Shutdown();

 private:
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::atomic<int> uses_ = 0;
};

grpc::ByteBuffer ToBuffer(const RpcBody& body);
// ResourceExhausted over kMaxMessageBytes.
absl::StatusOr<std::string> FromBuffer(const grpc::ByteBuffer& buffer);

std::unique_ptr<RpcChannel> NewRpcChannel(RpcQueue& queue, UniqueFd socket);

// Takes calls until the server shuts down. `route` gives the handler for a peer such as `fd:700`,
// or null.
using RpcRoute = std::function<std::shared_ptr<RpcHandler>(const std::string& peer)>;
void AcceptCalls(RpcQueue& queue, grpc::AsyncGenericService& service, const RpcRoute& route);

}  // namespace tau

#endif  // TAU_BROKER_RPC_QUEUE_H_
