#include "web/control_client.h"

#include <grpcpp/create_channel_posix.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <set>
#include <thread>
#include <utility>

#include "base/files.h"
#include "base/unique_fd.h"

namespace tau::web {
namespace {

// What follows an operation. The queue's thread takes it over and posts it.
using Continuation = std::function<void(bool ok)>;

std::string Flatten(const grpc::ByteBuffer& buffer) {
  grpc::Slice slice;
  if (!buffer.DumpToSingleSlice(&slice).ok()) return "";
  return {slice.begin(), slice.end()};
}

// One call, unary or streaming: both look the same on the wire. Its pending operation owns it.
class RelayedCall : public std::enable_shared_from_this<RelayedCall> {
 public:
  RelayedCall(std::set<RelayedCall*>& live, ControlClient::Listener listener)
      : live_(live), listener_(std::move(listener)) {
    live_.insert(this);
  }
  ~RelayedCall() { live_.erase(this); }

  void Start(grpc::GenericStub& stub, grpc::CompletionQueue& queue, const std::string& path,
             const std::string& token, const std::string& request) {
    context_.AddMetadata("tau-token", token);
    const grpc::Slice slice(request);
    buffer_ = grpc::ByteBuffer(&slice, 1);
    stream_ = stub.PrepareCall(&context_, path, &queue);
    stream_->StartCall(Then(&RelayedCall::Write));
  }

  void Cancel() { context_.TryCancel(); }

 private:
  void* Then(void (RelayedCall::*step)(bool)) {
    return new Continuation([self = shared_from_this(), step](bool ok) { (*self.*step)(ok); });
  }

  void Write(bool /*started*/) { stream_->WriteLast(buffer_, {}, Then(&RelayedCall::Read)); }

  void Read(bool /*written*/) {
    buffer_.Clear();
    stream_->Read(&buffer_, Then(&RelayedCall::Deliver));
  }

  void Deliver(bool read) {
    if (read) {
      listener_.message(Flatten(buffer_), [self = shared_from_this()] { self->Read(true); });
    } else {
      stream_->Finish(&status_, Then(&RelayedCall::Report));
    }
  }

  void Report(bool /*finished*/) {
    listener_.done({static_cast<absl::StatusCode>(status_.error_code()), status_.error_message()});
  }

  std::set<RelayedCall*>& live_;
  const ControlClient::Listener listener_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::ByteBuffer buffer_;
  grpc::Status status_;
};

class QueueClient : public ControlClient {
 public:
  QueueClient(std::shared_ptr<grpc::Channel> channel, std::string token,
              std::function<void(Task)> post)
      : stub_(std::move(channel)), token_(std::move(token)), post_(std::move(post)) {}

  Task Start(const std::string& path, const std::string& request, Listener listener) override {
    const auto call = std::make_shared<RelayedCall>(live_, std::move(listener));
    call->Start(stub_, queue_, path, token_, request);
    return [weak = std::weak_ptr(call)] {
      if (const auto alive = weak.lock()) alive->Cancel();
    };
  }

  size_t calls() const override { return live_.size(); }

  void Shutdown() override {
    for (RelayedCall* call : live_) call->Cancel();
    queue_.Shutdown();
    poller_.join();
  }

 private:
  void Poll() {
    void* tag = nullptr;
    bool ok = false;
    while (queue_.Next(&tag, &ok)) {
      const std::unique_ptr<Continuation> next(static_cast<Continuation*>(tag));
      post_([step = std::exchange(*next, nullptr), ok] { step(ok); });
    }
  }

  grpc::GenericStub stub_;
  const std::string token_;
  const std::function<void(Task)> post_;
  grpc::CompletionQueue queue_;
  std::set<RelayedCall*> live_;
  std::thread poller_{[this] { Poll(); }};
};

}  // namespace

absl::StatusOr<std::unique_ptr<ControlClient>> ControlClient::Connect(
    const std::string& socket, std::string token, std::function<void(Task)> post) {
  UniqueFd fd(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  socket.copy(address.sun_path, sizeof address.sun_path - 1);
  if (!fd || connect(fd.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    return ErrnoError("cannot connect to " + socket);
  }
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  return std::make_unique<QueueClient>(
      grpc::CreateCustomInsecureChannelFromFd("taud", fd.Release(), arguments), std::move(token),
      std::move(post));
}

}  // namespace tau::web
