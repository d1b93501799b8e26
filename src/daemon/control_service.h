#ifndef TAU_DAEMON_CONTROL_SERVICE_H_
#define TAU_DAEMON_CONTROL_SERVICE_H_

// The methods of tau.control.v1.Control. control.proto says what each does.

#include <functional>

#include "base/paths.h"
#include "config/config.h"
#include "coordinator/sessions.h"
#include "daemon/model_metrics.h"
#include "daemon/rpc_router.h"
#include "daemon/web_host.h"
#include "host/plugin_host.h"

namespace tau {

// What the methods work on. It outlives the router's handlers, and `sessions` its pumps too.
struct ControlParts {
  const Paths& paths;
  const CurrentConfig& config;
  PluginHost& host;
  Sessions& sessions;
  WebHost& web;
  const ModelMetrics& model_metrics;
  std::function<void()> request_stop;
};

// Those on sessions, open and stored.
void AddSessionMethods(RpcRouter& router, const ControlParts& parts);
// Those on the daemon and its plugins.
void AddDaemonMethods(RpcRouter& router, const ControlParts& parts);

// Blocks until every plugin has started or failed.
inline absl::Status AwaitPlugins(const ControlParts& parts, const std::stop_token& stop) {
  parts.host.WaitUntilReady(stop);
  return stop.stop_requested() ? absl::CancelledError("cancelled") : absl::OkStatus();
}

// The plugins that a session sees; with no id, the daemon's.
absl::StatusOr<PluginList> PluginsFor(const ControlParts& parts, const std::string& session_id,
                                      const std::stop_token& stop);

inline api::Text TextOf(string_view text) {
  api::Text message;
  message.set_text(ValidUtf8(text));
  return message;
}

}  // namespace tau

#endif  // TAU_DAEMON_CONTROL_SERVICE_H_
