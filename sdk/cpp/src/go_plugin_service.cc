#include <grpcpp/support/sync_stream.h>

#include <chrono>

#include "goplugin/health.pb.h"
#include "goplugin/plugin.pb.h"
#include "services.h"

namespace tau::sdk {
namespace {

using grpc::health::v1::HealthCheckRequest;
using grpc::health::v1::HealthCheckResponse;
using ::plugin::ConnInfo;
using ::plugin::Empty;

constexpr std::chrono::seconds kOfferTimeout(30);

}  // namespace

GoPluginService::GoPluginService() {
  AddUnary<HealthCheckRequest, HealthCheckResponse>(
      "/grpc.health.v1.Health/Check", [](auto&, auto&, HealthCheckResponse& response) {
        response.set_status(HealthCheckResponse::SERVING);
      });

  AddUnary<Empty, Empty>("/plugin.GRPCController/Shutdown", [this](auto&, auto&, auto&) {
    const std::lock_guard lock(mu_);
    shutdown_ = true;
    changed_.notify_all();
  });

  const auto read_offers = [this](GoPluginService*, grpc::ServerContext*,
                                  grpc::ServerReaderWriter<ConnInfo, ConnInfo>* stream) {
    for (ConnInfo offer; stream->Read(&offer);) {
      const std::lock_guard lock(mu_);
      offers_[offer.service_id()] = offer.address();
      changed_.notify_all();
    }
    return grpc::Status::OK;
  };
  AddMethod(new grpc::internal::RpcServiceMethod(
      "/plugin.GRPCBroker/StartStream", grpc::internal::RpcMethod::BIDI_STREAMING,
      new grpc::internal::BidiStreamingHandler<GoPluginService, ConnInfo, ConnInfo>(read_offers,
                                                                                    this)));

  // Output takes the real stderr, which hosts log too, and which keeps a crash's last words.
  const auto send_nothing = [](auto*, auto*, auto*, auto*) { return grpc::Status::OK; };
  AddMethod(new grpc::internal::RpcServiceMethod(
      "/plugin.GRPCStdio/StreamStdio", grpc::internal::RpcMethod::SERVER_STREAMING,
      new grpc::internal::ServerStreamingHandler<GoPluginService, Empty, ::plugin::StdioData>(
          send_nothing, this)));
}

std::string GoPluginService::AwaitOffer(uint32_t id) {
  std::unique_lock lock(mu_);
  changed_.wait_for(lock, kOfferTimeout, [&] { return shutdown_ || offers_.contains(id); });
  if (!offers_.contains(id)) {
    throw HostError("the host's broker offered no connection with id " + std::to_string(id));
  }
  return offers_[id];
}

void GoPluginService::AwaitShutdown() {
  std::unique_lock lock(mu_);
  changed_.wait(lock, [&] { return shutdown_; });
}

}  // namespace tau::sdk
