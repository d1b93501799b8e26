#ifndef TAU_SDK_SRC_HOST_LINK_H_
#define TAU_SDK_SRC_HOST_LINK_H_

#include <google/protobuf/message_lite.h>

#include <memory>
#include <mutex>
#include <string>
#include <thread>

namespace grpc {
class Channel;
class ClientContext;
class ServerContext;
}  // namespace grpc

namespace tau::sdk {

// The connection to HostService.
struct HostConnection {
  // Throws HostError.
  static HostConnection Dial(const std::string& socket_path, const std::string& plugin_name);

  // Null until the host has called Init.
  std::shared_ptr<grpc::Channel> channel;
  std::string plugin_name;
};

// Calls the host on behalf of one call from the host, and on its own once that has ended.
// Thread-safe.
class HostLink {
 public:
  // A dialog has no deadline, and on the handler's own thread it is cancelled with the handler.
  enum class Wait { kBriefly, kForUser };

  // On the thread that serves the call.
  HostLink(HostConnection connection, grpc::ServerContext& served)
      : connection_(std::move(connection)), served_(&served) {}

  // Call it before `served` goes.
  void EndServedCall();
  bool Cancelled() const;

  const std::string& plugin_name() const { return connection_.plugin_name; }

  // Throws HostError.
  void Call(const std::string& method, const google::protobuf::MessageLite& request,
            google::protobuf::MessageLite& response, Wait wait) const;

 private:
  std::unique_ptr<grpc::ClientContext> NewContext(Wait wait) const;

  const HostConnection connection_;
  const std::thread::id handler_thread_ = std::this_thread::get_id();
  mutable std::mutex mu_;
  // Guarded by mu_.
  grpc::ServerContext* served_;
};

}  // namespace tau::sdk

#endif  // TAU_SDK_SRC_HOST_LINK_H_
