// The server half of RpcLoop.

#include <future>

#include "broker/rpc_queue.h"

namespace tau {
namespace {

// gRPC's own limit on metadata is 8 KiB, and a message may triple when it is escaped.
constexpr size_t kMaxStatusBytes = 2400;

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()),
          Abbreviate(status.message(), kMaxStatusBytes)};
}

// What gRPC needs until a call's last operation has completed.
struct ServerCall {
  explicit ServerCall(RpcQueue& queue) : use(queue) {}

  RpcQueue::Use use;
  grpc::GenericServerContext context;
  grpc::GenericServerAsyncReaderWriter stream{&context};
  grpc::ByteBuffer request;
  std::stop_source stop;
};

class GrpcIncomingCall final : public IncomingCall {
 public:
  GrpcIncomingCall(std::shared_ptr<ServerCall> call, std::string request)
      : call_(std::move(call)), request_(std::move(request)) {}
  ~GrpcIncomingCall() override { GrpcIncomingCall::EndStream(absl::CancelledError()); }

  const std::string& method() const override { return call_->context.method(); }
  const std::string& request() const override { return request_; }
  std::stop_token stop() const override { return call_->stop.get_token(); }

  std::string Metadata(const std::string& key) const override {
    const auto& metadata = call_->context.client_metadata();
    const auto found = metadata.find(key);
    return found == metadata.end() ? "" : std::string(found->second.begin(), found->second.end());
  }

  bool Write(std::string message) override {
    const auto written = std::make_shared<std::promise<bool>>();
    std::future<bool> result = written->get_future();
    call_->stream.Write(ToBuffer(RpcBody::Of(std::move(message))),
                        RpcQueue::Tag([written](bool ok) { written->set_value(ok); }));
    return result.get();
  }

  void Reply(absl::StatusOr<std::string> reply) override {
    if (!reply.ok()) {
      EndStream(reply.status());
    } else if (!ended_.exchange(true)) {
      call_->stream.WriteAndFinish(ToBuffer(RpcBody::Of(*std::move(reply))), {}, grpc::Status::OK,
                                   KeepCall());
    }
  }

  void EndStream(const absl::Status& status) override {
    if (!ended_.exchange(true)) call_->stream.Finish(ToGrpc(status), KeepCall());
  }

 private:
  void* KeepCall() const {
    return RpcQueue::Tag([call = call_](bool) {});
  }

  const std::shared_ptr<ServerCall> call_;
  const std::string request_;
  std::atomic<bool> ended_ = false;
};

void ReadRequest(const std::shared_ptr<ServerCall>& call,
                 const std::shared_ptr<RpcHandler>& owner) {
  auto dispatch = [call, handler = std::weak_ptr(owner),
                   arriving = owner ? owner->TrackRequest() : nullptr](bool ok) {
    auto request = FromBuffer(call->request);
    call->request.Clear();
    const bool whole = ok && request.ok();
    const auto incoming = std::make_shared<GrpcIncomingCall>(call, std::move(request).value_or(""));
    const auto target = handler.lock();
    if (!whole) {
      incoming->EndStream(absl::InvalidArgumentError("the request is missing or too large"));
    } else if (!target) {
      incoming->EndStream(absl::UnavailableError("taud no longer serves this connection"));
    } else {
      target->Handle(incoming);
    }
  };
  call->stream.Read(&call->request, RpcQueue::Tag(std::move(dispatch)));
}

}  // namespace

void AcceptCalls(RpcQueue& queue, grpc::AsyncGenericService& service, const RpcRoute& route) {
  const auto call = std::make_shared<ServerCall>(queue);
  void* const on_end = RpcQueue::Tag([call](bool) {
    if (call->context.IsCancelled()) call->stop.request_stop();
  });
  call->context.AsyncNotifyWhenDone(on_end);
  auto on_call = [&queue, &service, &route, call, on_end](bool ok) {
    if (!ok) {
      // The queue never returns the tag of a call that did not start.
      delete static_cast<RpcQueue::Completion*>(on_end);
      return;
    }
    AcceptCalls(queue, service, route);
    ReadRequest(call, route(call->context.peer()));
  };
  service.RequestCall(&call->context, &call->stream, call->use.get(), call->use.get(),
                      RpcQueue::Tag(std::move(on_call)));
}

}  // namespace tau
