#ifndef TAU_SDK_SRC_SERVICES_H_
#define TAU_SDK_SRC_SERVICES_H_

#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/support/method_handler.h>

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "host_link.h"
#include "tau/sdk/plugin.h"

namespace tau::sdk {

// A service whose methods are added by path, as generated code adds them. Generated services would
// tie each path to the package of our .proto files.
class PathService : public grpc::Service {
 protected:
  // An exception from `handler` becomes the call's error.
  template <typename Request, typename Response>
  void AddUnary(
      const char* path,
      const std::function<void(grpc::ServerContext&, const Request&, Response&)>& handler) {
    using Message = google::protobuf::MessageLite;
    const auto guarded = [handler](PathService*, grpc::ServerContext* context,
                                   const Request* request, Response* response) {
      try {
        handler(*context, *request, *response);
        return grpc::Status::OK;
      } catch (const std::exception& error) {
        return grpc::Status(grpc::UNKNOWN, std::string(error.what()).substr(0, kMaxErrorBytes));
      }
    };
    AddMethod(new grpc::internal::RpcServiceMethod(
        path, grpc::internal::RpcMethod::NORMAL_RPC,
        new grpc::internal::RpcMethodHandler<PathService, Request, Response, Message, Message>(
            guarded, this)));
  }

 private:
  // An error travels in a header, and those are limited to 8 KiB.
  static constexpr size_t kMaxErrorBytes = 2000;
};

// What go-plugin runs inside every plugin: health, the broker, stdio and the controller.
// Thread-safe.
class GoPluginService : public PathService {
 public:
  GoPluginService();

  // The socket that the host offers under this id. Throws HostError if none comes in time.
  std::string AwaitOffer(uint32_t id);
  void AwaitShutdown();

 private:
  std::mutex mu_;
  std::condition_variable changed_;
  // Guarded by mu_.
  std::map<uint32_t, std::string> offers_;
  bool shutdown_ = false;
};

// Serves a Plugin as ExtensionService. Both arguments must outlive it. Thread-safe.
class ExtensionService : public PathService {
 public:
  ExtensionService(const Plugin& plugin, GoPluginService& go_plugin);

 private:
  // Adds a method whose handler may call the host.
  template <typename Request, typename Response>
  void Add(const char* path,
           void (*handler)(const Plugin&, const Host&, const Request&, Response&));
  void WithHost(grpc::ServerContext& context, const std::function<void(const Host&)>& use);

  const Plugin& plugin_;
  std::mutex mu_;
  // Guarded by mu_.
  HostConnection connection_;
};

}  // namespace tau::sdk

#endif  // TAU_SDK_SRC_SERVICES_H_
