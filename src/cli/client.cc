#include "cli/client.h"

#include <fcntl.h>
#include <grpcpp/create_channel_posix.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/files.h"
#include "base/unique_fd.h"

namespace tau::cli {
namespace {

using Stub = grpc::TemplatedGenericStub<google::protobuf::Message, google::protobuf::Message>;

constexpr size_t kMaxTokenBytes = 4096;

absl::Status FromGrpc(const grpc::Status& status) {
  const std::string& message = status.error_message();
  // The daemon's own messages are for the user, and those of the transport are not.
  if (status.error_code() == grpc::UNAVAILABLE && !absl::StrContains(message, "taud")) {
    return absl::UnavailableError(
        absl::StrCat("lost the connection to taud (", message, "). `tauctl logs` may say why."));
  }
  if (status.error_code() == grpc::UNIMPLEMENTED && message.empty()) {
    return absl::UnimplementedError(
        "the running taud is too old for this command. Run `tauctl stop`, then try again.");
  }
  return {static_cast<absl::StatusCode>(status.error_code()), message};
}

// One call with a queue of its own, on which one operation is outstanding at a time.
struct BlockingCall {
  BlockingCall(const char* method, const std::string& token)
      : path(absl::StrCat("/tau.control.v1.Control/", method)) {
    context.AddMetadata("tau-token", token);
  }

  bool Await() {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  }

  const std::string path;
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
};

class GrpcEventStream final : public EventStream {
 public:
  GrpcEventStream(const std::shared_ptr<grpc::Channel>& channel, const char* method,
                  const std::string& token, const google::protobuf::Message& request)
      : call_(method, token),
        stream_(Stub(channel).PrepareCall(&call_.context, call_.path, &call_.queue)) {
    stream_->StartCall(this);
    if (!call_.Await()) return;
    stream_->WriteLast(request, grpc::WriteOptions(), this);
    call_.Await();
  }

  ~GrpcEventStream() override {
    call_.context.TryCancel();
    Finish().IgnoreError();
  }

  absl::StatusOr<api::Event> Next() override {
    if (end_) return *end_;
    api::Event event;
    stream_->Read(&event, this);
    if (call_.Await()) return event;
    return Finish();
  }

  void Cancel() override { call_.context.TryCancel(); }

 private:
  absl::Status Finish() {
    if (!end_) {
      grpc::Status status;
      stream_->Finish(&status, this);
      call_.Await();
      end_ = status.ok() ? absl::OutOfRangeError("taud closed the session") : FromGrpc(status);
    }
    return *end_;
  }

  BlockingCall call_;
  std::unique_ptr<
      grpc::ClientAsyncReaderWriter<google::protobuf::Message, google::protobuf::Message>>
      stream_;
  std::optional<absl::Status> end_;
};

absl::StatusOr<UniqueFd> Dial(const std::string& path) {
  UniqueFd fd(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  if (!fd || connect(fd.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    if (errno == ENOENT || errno == ECONNREFUSED) {
      return absl::UnavailableError("taud is not running");
    }
    return ErrnoError(absl::StrCat("cannot connect to taud at ", path));
  }
  fcntl(fd.get(), F_SETFL, O_NONBLOCK);
  return fd;
}

}  // namespace

Client::Client(std::shared_ptr<grpc::Channel> channel, std::string token)
    : channel_(std::move(channel)), token_(std::move(token)) {}

absl::StatusOr<Client> Client::Connect(const Paths& paths) {
  // A channel made from a descriptor takes any path, and has no back-off to wait out.
  TAU_ASSIGN_OR_RETURN(UniqueFd fd, Dial(paths.control_socket()));
  const absl::StatusOr<std::string> token = ReadFile(paths.control_token(), kMaxTokenBytes);
  if (!token.ok()) return absl::UnavailableError(token.status().message());
  // gRPC stays up until the process ends, since shutting it down only delays the exit.
  grpc_init();
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  return Client(grpc::CreateCustomInsecureChannelFromFd("taud", fd.Release(), arguments),
                std::string(absl::StripAsciiWhitespace(*token)));
}

absl::Status Client::Invoke(const char* method, const Message& request, Message& response,
                            const CallLimits& limits) const {
  BlockingCall call(method, token_);
  if (limits.timeout != absl::InfiniteDuration()) {
    call.context.set_deadline(absl::ToChronoTime(absl::Now() + limits.timeout));
  }
  const std::stop_callback cancel(limits.stop, [&] { call.context.TryCancel(); });
  const auto reader =
      Stub(channel_).PrepareUnaryCall(&call.context, call.path, request, &call.queue);
  grpc::Status status;
  reader->StartCall();
  reader->Finish(&response, &status, &call);
  call.Await();
  return FromGrpc(status);
}

std::unique_ptr<EventStream> Client::OpenStream(const char* method, const Message& request) const {
  return std::make_unique<GrpcEventStream>(channel_, method, token_, request);
}

}  // namespace tau::cli
