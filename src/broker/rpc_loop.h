#ifndef TAU_BROKER_RPC_LOOP_H_
#define TAU_BROKER_RPC_LOOP_H_

// gRPC as bytes in and bytes out, over sockets that are already connected.

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "base/status.h"
#include "base/text.h"
#include "base/unique_fd.h"

namespace tau {

// The largest message that taud accepts, as a client and as a server.
inline constexpr size_t kMaxMessageBytes = size_t{64} << 20;
// The most that one process's unfinished replies may hold, and likewise its unfinished requests.
// gRPC checks a message's size only once all of it has arrived.
inline constexpr size_t kMaxArrivingBytes = 4 * kMaxMessageBytes;

// A call to taud, with its one request. Thread-safe, but write and finish from one thread at a
// time. A call that is dropped unfinished ends as Cancelled.
class IncomingCall {
 public:
  virtual ~IncomingCall() = default;

  // `/package.Service/Method`.
  virtual const std::string& method() const = 0;
  virtual const std::string& request() const = 0;
  // Empty when the key was not sent.
  virtual std::string Metadata(const std::string& key) const = 0;
  // Requested, on the loop's thread, when the caller cancels or goes away.
  virtual std::stop_token stop() const = 0;

  // Sends one message of a stream, and blocks until there is room for another. False when the
  // caller has gone. Not for the loop's thread.
  virtual bool Write(std::string message) = 0;
  // Each of these ends the call and does not block. Call one of them, once.
  virtual void Reply(absl::StatusOr<std::string> reply) = 0;
  virtual void EndStream(const absl::Status& status) = 0;
};

// Its methods run on the loop's thread, and must not block.
class RpcHandler {
 public:
  virtual ~RpcHandler() = default;
  // Called when a request begins to arrive. The result is kept until it has, or has failed to.
  virtual std::shared_ptr<void> TrackRequest() { return nullptr; }
  virtual void Handle(std::shared_ptr<IncomingCall> call) = 0;
};

// A request in up to two pieces, which are sent without a copy.
struct RpcBody {
  static RpcBody Of(std::string bytes) {
    const auto owned = std::make_shared<const std::string>(std::move(bytes));
    return {.owner = owned, .head = *owned};
  }
  size_t size() const { return head.size() + tail.size(); }

  // Keeps the pieces alive.
  std::shared_ptr<const void> owner;
  string_view head;
  string_view tail;
};

// A call from taud. It has no deadline, and runs on when the handle is dropped. Thread-safe.
class OutgoingCall {
 public:
  virtual ~OutgoingCall() = default;
  // Called once. It writes to the socket on the caller's thread, and does not block.
  virtual void Start() = 0;
  // May come before Start. A large call to a frozen peer ends only when its channel closes.
  virtual void Cancel() = 0;
};

// A connection to one server. It never reconnects, and destroying it ends every call. Callbacks run
// on the loop's thread and must not block. Thread-safe.
class RpcChannel {
 public:
  using OnReply = std::function<void(absl::StatusOr<std::string>)>;
  struct Stream {
    std::string method;
    std::string request;
    // Leaves our side open after the request.
    bool both_ways = false;
    // Gets each message, and at last an error: OutOfRange if the stream ended well.
    OnReply on_message;
  };

  virtual ~RpcChannel() = default;

  // A `call_id` that is not empty goes out as the metadata `tau-call-id`.
  virtual std::shared_ptr<OutgoingCall> Prepare(const std::string& method, RpcBody body,
                                                const std::string& call_id, OnReply on_reply) = 0;
  virtual void Open(Stream stream) = 0;

  // Tells a lost connection from a server that merely answers with Unavailable.
  virtual bool closed() const = 0;
  virtual void Close() = 0;
};

inline constexpr char kCallIdKey[] = "tau-call-id";

// The one thread and the one completion queue that carry all of the daemon's gRPC traffic.
// Thread-safe.
class RpcLoop {
 public:
  static absl::StatusOr<std::unique_ptr<RpcLoop>> Create();

  // Every RpcChannel must be gone. It sends the replies that are on their way, closes the served
  // connections, and waits until every IncomingCall has been released.
  virtual ~RpcLoop() = default;

  // `socket` is non-blocking.
  virtual std::unique_ptr<RpcChannel> Connect(UniqueFd socket) = 0;

  // Gives the calls that arrive on `socket`, which is non-blocking, to `handler` for as long as it
  // lives.
  virtual void Serve(UniqueFd socket, std::weak_ptr<RpcHandler> handler) = 0;
};

}  // namespace tau

#endif  // TAU_BROKER_RPC_LOOP_H_
