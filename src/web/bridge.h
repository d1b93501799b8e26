#ifndef TAU_WEB_BRIDGE_H_
#define TAU_WEB_BRIDGE_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "base/json.h"
#include "base/protos.h"
#include "base/status.h"
#include "web/control_client.h"

namespace tau::web {

// Turns the frames of one WebSocket into control calls. Used on the ControlClient's thread only.
//
//   from the page   {"id": 1, "method": "Submit", "request": {…}}   {"id": 1, "cancel": true}
//   to the page     {"id": 1, "message": {…}} for each response,
//                   then {"id": 1, "code": 0, "error": ""}
class Bridge : public std::enable_shared_from_this<Bridge> {
 public:
  // `sent` fires once, when the frame has been written or the connection has gone.
  using Send = std::function<void(std::string frame, Task sent)>;

  Bridge(ControlClient& control, const api::ClientContext& client, Send send)
      : control_(control), client_(client), send_(std::move(send)) {}

  // False if the frame is neither a new call nor a cancellation.
  [[nodiscard]] bool Receive(const std::string& frame);

  // The page has gone. Its streams end. Its other calls run on, so that a command which waits on a
  // dialog is still there when the page comes back.
  void Disconnect();

 private:
  struct Call {
    bool streams = false;
    Task cancel;
    // Why the bridge cancelled it.
    absl::Status fault;
  };

  absl::Status Start(uint64_t id, const Json& frame);
  void Forward(uint64_t id, const absl::StatusOr<std::string>& message, Task more);
  void Finish(uint64_t id, absl::Status status);

  ControlClient& control_;
  const api::ClientContext& client_;
  const Send send_;
  std::map<uint64_t, Call> calls_;
};

}  // namespace tau::web

#endif  // TAU_WEB_BRIDGE_H_
