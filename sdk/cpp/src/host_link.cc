#include "host_link.h"

#include <fcntl.h>
#include <grpcpp/create_channel_posix.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/codegen/client_unary_call.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <system_error>

#include "dialect.h"
#include "tau/sdk/host.h"

namespace tau::sdk {
namespace {

constexpr char kCallIdKey[] = "tau-call-id";
constexpr std::chrono::seconds kHostCallTimeout(60);

}  // namespace

HostConnection HostConnection::Dial(const std::string& socket_path,
                                    const std::string& plugin_name) {
  // gRPC would read the path as a URI, in which %, ? and # mean something else.
  sockaddr_un address{.sun_family = AF_UNIX};
  socket_path.copy(address.sun_path, sizeof address.sun_path - 1);
  const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fd < 0 || connect(fd, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    const std::string reason = std::generic_category().message(errno);
    close(fd);
    throw HostError("cannot reach the host at " + socket_path + ": " + reason);
  }
  fcntl(fd, F_SETFL, O_NONBLOCK);
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  return {grpc::CreateCustomInsecureChannelFromFd("host", fd, arguments), plugin_name};
}

void HostLink::EndServedCall() {
  const std::lock_guard lock(mu_);
  served_ = nullptr;
}

bool HostLink::Cancelled() const {
  const std::lock_guard lock(mu_);
  return served_ != nullptr && served_->IsCancelled();
}

void HostLink::Call(const std::string& method, const google::protobuf::MessageLite& request,
                    google::protobuf::MessageLite& response, Wait wait) const {
  if (!connection_.channel) throw HostError(method + ": the host has not called Init");
  const std::string path = "/proto.HostService/" + method;
  const grpc::Status status = grpc::internal::BlockingUnaryCall(
      connection_.channel.get(), {path.c_str(), grpc::internal::RpcMethod::NORMAL_RPC},
      NewContext(wait).get(), request, &response);
  if (!status.ok()) throw HostError(method + ": " + status.error_message());
}

std::unique_ptr<grpc::ClientContext> HostLink::NewContext(Wait wait) const {
  const std::lock_guard lock(mu_);
  // On any other thread, the served call could end while gRPC still refers to it.
  const bool in_handler = served_ != nullptr && std::this_thread::get_id() == handler_thread_;
  auto context = wait == Wait::kForUser && in_handler
                     ? grpc::ClientContext::FromServerContext(
                           *served_, grpc::PropagationOptions().disable_deadline_propagation())
                     : std::make_unique<grpc::ClientContext>();
  if (wait == Wait::kBriefly) {
    context->set_deadline(std::chrono::system_clock::now() + kHostCallTimeout);
  }
  if (served_ == nullptr) return context;
  const auto& metadata = served_->client_metadata();
  if (const auto id = metadata.find(kCallIdKey); id != metadata.end()) {
    context->AddMetadata(kCallIdKey, {id->second.begin(), id->second.end()});
  }
  return context;
}

}  // namespace tau::sdk
