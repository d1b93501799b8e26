#ifndef TAU_WEB_METHODS_H_
#define TAU_WEB_METHODS_H_

#include <string>

#include "base/json.h"
#include "base/protos.h"
#include "base/status.h"

namespace tau::web {

// A method of the control API that the page may call, with its messages in Protobuf's JSON.
class Method {
 public:
  // PermissionDenied for any other name.
  static absl::StatusOr<Method> Find(const std::string& name);

  std::string path() const;
  bool streams() const { return descriptor_->server_streaming(); }

  // Any ClientContext in the request becomes `client`, whatever the page put there.
  absl::StatusOr<std::string> EncodeRequest(const Json& request,
                                            const api::ClientContext& client) const;
  // Scalars and lists are written out even when they are empty.
  absl::StatusOr<std::string> DecodeResponse(const std::string& bytes) const;

 private:
  explicit Method(const google::protobuf::MethodDescriptor* descriptor) : descriptor_(descriptor) {}

  const google::protobuf::MethodDescriptor* descriptor_;
};

}  // namespace tau::web

#endif  // TAU_WEB_METHODS_H_
