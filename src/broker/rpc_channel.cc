// The client half of RpcLoop.

#include <fcntl.h>
#include <grpcpp/create_channel_posix.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/resource_quota.h>
#include <poll.h>
#include <sys/socket.h>

#include "absl/strings/str_cat.h"
#include "broker/rpc_queue.h"

namespace tau {
namespace {

constexpr size_t kMaxPeerMessageBytes = 8192;
constexpr int kStreamWindowBytes = 1 << 20;
// A large request then goes out in one write. The kernel caps it at net.core.wmem_max.
constexpr int kSendBufferBytes = 2 << 20;

absl::Status FromGrpc(const grpc::Status& status) {
  // What gRPC says when the channel's quota is spent, and it cancels the peer's calls.
  if (status.error_code() == grpc::RESOURCE_EXHAUSTED && status.error_message() == "Buffers full") {
    return absl::ResourceExhaustedError(absl::StrCat(
        "its replies took over ", kMaxArrivingBytes >> 20, " MiB while they arrived. Each has a ",
        "limit of ", kMaxMessageBytes >> 20, " MiB"));
  }
  return {static_cast<absl::StatusCode>(status.error_code()),
          ValidUtf8(Abbreviate(status.error_message(), kMaxPeerMessageBytes))};
}

class UnaryCall final : public OutgoingCall, public std::enable_shared_from_this<UnaryCall> {
 public:
  UnaryCall(RpcQueue& queue, grpc::GenericStub& stub, const std::string& method,
            const RpcBody& body, const std::string& call_id, RpcChannel::OnReply on_reply)
      : use_(queue), on_reply_(std::move(on_reply)) {
    if (!call_id.empty()) context_.AddMetadata(kCallIdKey, call_id);
    reader_ = stub.PrepareUnaryCall(&context_, method, ToBuffer(body), use_.get());
  }

  void Start() override {
    reader_->StartCall();
    reader_->Finish(&reply_, &status_, RpcQueue::Tag([self = shared_from_this()](bool) {
      std::exchange(self->on_reply_, nullptr)(self->Result());
    }));
  }

  void Cancel() override { context_.TryCancel(); }

 private:
  absl::StatusOr<std::string> Result() const {
    if (!status_.ok()) return FromGrpc(status_);
    return FromBuffer(reply_);
  }

  RpcQueue::Use use_;
  RpcChannel::OnReply on_reply_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncResponseReader> reader_;
  grpc::ByteBuffer reply_;
  grpc::Status status_;
};

// Has one operation pending at any time, which owns it.
class StreamCall : public std::enable_shared_from_this<StreamCall> {
 public:
  StreamCall(RpcQueue& queue, RpcChannel::Stream stream)
      : use_(queue), stream_(std::move(stream)) {}

  void Start(grpc::GenericStub& stub) {
    call_ = stub.PrepareCall(&context_, stream_.method, use_.get());
    call_->StartCall(Then(&StreamCall::Write));
  }

 private:
  void* Then(void (StreamCall::*next)(bool)) {
    return RpcQueue::Tag([self = shared_from_this(), next](bool ok) { ((*self).*next)(ok); });
  }

  void Write(bool ok) {
    if (!ok) return Read(false);
    grpc::WriteOptions options;
    if (!stream_.both_ways) options.set_last_message();
    call_->Write(ToBuffer(RpcBody::Of(stream_.request)), options, Then(&StreamCall::Read));
  }

  void Read(bool ok) {
    if (ok) {
      call_->Read(&message_, Then(&StreamCall::Deliver));
    } else {
      call_->Finish(&status_, Then(&StreamCall::End));
    }
  }

  void Deliver(bool ok) {
    if (auto message = FromBuffer(message_); ok && message.ok()) {
      stream_.on_message(std::move(message));
    }
    message_.Clear();
    Read(ok);
  }

  void End(bool /*ok*/) {
    stream_.on_message(status_.ok() ? absl::OutOfRangeError("the stream ended")
                                    : FromGrpc(status_));
  }

  RpcQueue::Use use_;
  RpcChannel::Stream stream_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> call_;
  grpc::ByteBuffer message_;
  grpc::Status status_;
};

std::shared_ptr<grpc::Channel> ChannelOver(UniqueFd socket, grpc::ResourceQuota& quota) {
  setsockopt(socket.get(), SOL_SOCKET, SO_SNDBUF, &kSendBufferBytes, sizeof kSendBufferBytes);
  grpc::ChannelArguments arguments;
  arguments.SetResourceQuota(quota.Resize(kMaxArrivingBytes));
  arguments.SetInt(GRPC_ARG_MINIMAL_STACK, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  // Pings that measure the link are of no use on one machine.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kStreamWindowBytes);
  // A plugin's error text travels as metadata.
  arguments.SetInt(GRPC_ARG_MAX_METADATA_SIZE, 1 << 20);
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "localhost");
  return grpc::CreateCustomInsecureChannelFromFd("plugin", socket.Release(), arguments);
}

class GrpcChannel final : public RpcChannel {
 public:
  GrpcChannel(RpcQueue& queue, UniqueFd socket)
      : queue_(queue),
        socket_(fcntl(socket.get(), F_DUPFD_CLOEXEC, 0)),
        stub_(ChannelOver(std::move(socket), quota_)) {}
  ~GrpcChannel() override { GrpcChannel::Close(); }

  std::shared_ptr<OutgoingCall> Prepare(const std::string& method, RpcBody body,
                                        const std::string& call_id, OnReply on_reply) override {
    return std::make_shared<UnaryCall>(queue_, stub_, method, body, call_id, std::move(on_reply));
  }

  void Open(Stream stream) override {
    std::make_shared<StreamCall>(queue_, std::move(stream))->Start(stub_);
  }

  bool closed() const override {
    pollfd watched{.fd = socket_.get(), .events = POLLRDHUP};
    return poll(&watched, 1, 0) > 0;
  }

  void Close() override { shutdown(socket_.get(), SHUT_RDWR); }

 private:
  RpcQueue& queue_;
  // Our own copy, since gRPC closes its descriptor when it pleases.
  const UniqueFd socket_;
  // It is enforced only while this lives.
  grpc::ResourceQuota quota_;
  grpc::GenericStub stub_;
};

}  // namespace

std::unique_ptr<RpcChannel> NewRpcChannel(RpcQueue& queue, UniqueFd socket) {
  return std::make_unique<GrpcChannel>(queue, std::move(socket));
}

}  // namespace tau
