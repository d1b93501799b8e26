#include "broker/rpc_loop.h"

#include <fcntl.h>
#include <grpc/support/log.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_posix.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/synchronization/mutex.h"
#include "base/log.h"
#include "broker/rate_limit.h"
#include "broker/rpc_queue.h"

namespace tau {
namespace {

// gRPC names a served connection by its descriptor's number. The kernel would hand a number out
// again at once, and a late call could then pass for the next connection's. So numbers rotate
// through this range, as far as the limit on open files allows.
constexpr int kFirstServedFd = 512;
constexpr int kLastServedFd = 4000;

constexpr int kMaxCallsPerConnection = 1024;
constexpr std::chrono::milliseconds kShutdownGrace{200};
// Below this, copying is cheaper than sharing.
constexpr size_t kShareFromBytes = 2048;

// gRPC logs an error for each faulty call of a peer.
void LogForGrpc(gpr_log_func_args* entry) {
  static RateLimit errors(20, 0.1);
  const bool error = entry->severity == GPR_LOG_SEVERITY_ERROR;
  if (!error || errors.Admit())
    Log(error ? LogLevel::kWarn : LogLevel::kDebug, "grpc", entry->message);
}

class GrpcLoop final : public RpcLoop {
 public:
  bool Start() {
    gpr_set_log_function(LogForGrpc);
    grpc::ServerBuilder builder;
    builder.RegisterAsyncGenericService(&service_);
    builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
    // gRPC would unpack a request whatever its size.
    builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
    builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kMaxCallsPerConnection);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
    builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
    queue_ = std::make_unique<RpcQueue>(builder.AddCompletionQueue());
    server_ = builder.BuildAndStart();
    thread_ = std::thread([this] {
      pthread_setname_np(pthread_self(), "tau-rpc");
      queue_->Run();
    });
    if (server_) AcceptCalls(*queue_, service_, route_);
    return server_ != nullptr;
  }

  ~GrpcLoop() override {
    if (server_) server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
    queue_->Shutdown();
    thread_.join();
    // gRPC's own threads may outlive the log.
    gpr_set_log_function(nullptr);
  }

  std::unique_ptr<RpcChannel> Connect(UniqueFd socket) override {
    return NewRpcChannel(*queue_, std::move(socket));
  }

  void Serve(UniqueFd socket, std::weak_ptr<RpcHandler> handler) override {
    grpc::AddInsecureChannelFromFd(server_.get(), Register(std::move(socket), std::move(handler)));
  }

 private:
  int Register(UniqueFd socket, std::weak_ptr<RpcHandler> handler) {
    const std::scoped_lock lock(mu_);
    int fd = fcntl(socket.get(), F_DUPFD_CLOEXEC, next_fd_);
    if (fd < 0) fd = fcntl(socket.get(), F_DUPFD_CLOEXEC, kFirstServedFd);
    if (fd < 0) fd = socket.Release();
    next_fd_ = fd >= kFirstServedFd && fd < kLastServedFd ? fd + 1 : kFirstServedFd;
    for (auto& served : handlers_) {
      if (served.expired()) served.reset();
    }
    handlers_.resize(std::max<size_t>(handlers_.size(), fd + 1));
    handlers_[fd] = std::move(handler);
    return fd;
  }

  std::mutex mu_;
  int next_fd_ = kFirstServedFd;
  // By descriptor.
  std::vector<std::weak_ptr<RpcHandler>> handlers_;
  const RpcRoute route_ = [this](const std::string& peer) {
    size_t fd = 0;
    const bool named = absl::SimpleAtoi(absl::StripPrefix(peer, "fd:"), &fd);
    const std::scoped_lock lock(mu_);
    return named && fd < handlers_.size() ? handlers_[fd].lock() : nullptr;
  };

  grpc::AsyncGenericService service_;
  std::unique_ptr<RpcQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  std::thread thread_;
};

}  // namespace

void RpcQueue::Run() {
  void* tag = nullptr;
  bool ok = false;
  while (queue_->Next(&tag, &ok)) {
    const std::unique_ptr<Completion> completion(static_cast<Completion*>(tag));
    (*completion)(ok);
  }
}

void RpcQueue::Shutdown() {
  while (uses_ > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  queue_->Shutdown();
}

grpc::ByteBuffer ToBuffer(const RpcBody& body) {
  using Owner = std::shared_ptr<const void>;
  const auto slice = [&](string_view piece) {
    if (piece.size() < kShareFromBytes) return grpc::Slice(piece.data(), piece.size());
    return grpc::Slice(
        const_cast<char*>(piece.data()), piece.size(),
        [](void* owner) { delete static_cast<Owner*>(owner); }, new Owner(body.owner));
  };
  const std::array slices = {slice(body.head), slice(body.tail)};
  return {slices.data(), body.tail.empty() ? size_t{1} : size_t{2}};
}

absl::StatusOr<std::string> FromBuffer(const grpc::ByteBuffer& buffer) {
  // The minimal stack has no limit of its own.
  if (buffer.Length() > kMaxMessageBytes) {
    return absl::ResourceExhaustedError(absl::StrCat("its reply of ", buffer.Length(),
                                                     " bytes is over the limit of ",
                                                     kMaxMessageBytes >> 20, " MiB"));
  }
  std::string bytes;
  if (buffer.Length() == 0) return bytes;
  bytes.reserve(buffer.Length());
  std::vector<grpc::Slice> slices;
  if (!buffer.Dump(&slices).ok()) return absl::DataLossError("its message cannot be read");
  for (const grpc::Slice& slice : slices) {
    bytes.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
  }
  return bytes;
}

absl::StatusOr<std::unique_ptr<RpcLoop>> RpcLoop::Create() {
  // Debian's Abseil keeps a graph of every lock that gRPC takes, and gRPC makes locks for each
  // call.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  auto loop = std::make_unique<GrpcLoop>();
  if (!loop->Start()) return absl::InternalError("cannot start the gRPC server");
  return loop;
}

}  // namespace tau
