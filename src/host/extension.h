#ifndef TAU_HOST_EXTENSION_H_
#define TAU_HOST_EXTENSION_H_

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "broker/dialect.h"
#include "broker/host_service.h"
#include "coordinator/plugin.h"
#include "host/plugin_process.h"

namespace tau {

// What taud asks of a plugin that has started.
enum class CallKind { kHook, kEvent, kTool, kCommand, kRender, kUiInput };

// Tau's contract over one process: the start sequence, what the plugin has declared, and where each
// call goes. Thread-safe; the steps of the start block, and run in the order given here.
class Extension : public std::enable_shared_from_this<Extension> {
 public:
  struct Route {
    const std::string& method;
    // The method is AgentExtensionService's, and takes the fields that only that knows.
    bool agent;
  };

  // Launches the process, and asks for its name and capabilities.
  static absl::StatusOr<std::shared_ptr<Extension>> Identify(const PluginContext& context,
                                                             const LaunchSpec& spec,
                                                             std::stop_token stop);
  // From Init to Describe. `on_change` fires whenever the declarations change later.
  absl::Status Initialize(std::weak_ptr<CallsInFlight> calls,
                          const std::vector<std::string>& previous_guards,
                          std::function<void()> on_change);
  // Calls Reload, and adds its diagnostics to `notices`.
  absl::Status Reload(std::vector<api::Notice>& notices);

  // Reads again what a command may have changed. It blocks, and logs a failure.
  void RefreshAfterCommand(std::stop_token stop);

  PluginProcess& process() const { return *process_; }
  // From Initialize on.
  HostService& host() const { return *host_; }
  const Caller& identity() const { return identity_; }
  Dialect dialect() const { return dialect_; }
  // Without the host's own settings.
  std::shared_ptr<const PluginInfo> declared() const;
  // Attach reported an error: some part of the plugin, such as a Python extension, did not load.
  bool incomplete() const { return incomplete_; }

  // The longer of the timeouts that it was started with.
  absl::Duration longest_timeout() const { return std::max(event_timeout_, tool_timeout_); }

  Route RouteOf(CallKind kind) const;
  // After an agent route turned out to be unimplemented. False if there is no other to try.
  bool FallBack(CallKind kind);

 private:
  Extension(PluginContext context, std::shared_ptr<PluginProcess> process, const LaunchSpec& spec,
            std::stop_token stop);

  void UseDialect(Dialect dialect);
  absl::Status ReadName();
  absl::Status Attach(const std::vector<std::string>& previous_guards);
  absl::Status ReadCapabilities(PluginInfo& info, const Patience& patience);
  absl::Status ReadMetadata(PluginInfo& info, const Patience& patience);
  absl::Status ReadTools(PluginInfo& info, const Patience& patience);
  absl::Status ReadDescription(PluginInfo& info, const Patience& patience);
  using Reader = absl::Status (Extension::*)(PluginInfo&, const Patience&);
  // Runs the readers on a copy of the declarations, and publishes it.
  absl::Status Read(std::initializer_list<Reader> readers, const Patience& patience);
  absl::Status ReadAll(const Patience& patience);
  Patience RefreshPatience(std::stop_token stop) const;

  // An unimplemented method gives an empty reply.
  template <typename Reply>
  absl::StatusOr<Reply> Ask(const std::string& method, const Patience& patience,
                            std::string request = "");
  std::string ExtensionMethod(string_view name) const;

  const PluginContext context_;
  const std::shared_ptr<PluginProcess> process_;
  const absl::Duration event_timeout_;
  const absl::Duration tool_timeout_;
  // These are set during the start, and constant afterwards.
  Patience start_;
  Caller identity_;
  Dialect dialect_ = Dialect::kProto;
  std::string dispatch_event_;
  std::string execute_tool_;
  std::string run_command_;
  std::shared_ptr<HostService> host_;
  std::function<void()> on_change_;

  std::atomic<bool> handles_events_ = false;
  std::atomic<bool> runs_tools_ = false;
  // Until then, the start has still to read the declarations, and Refresh need not.
  std::atomic<bool> refreshable_ = false;
  std::atomic<bool> incomplete_ = false;

  mutable std::mutex mu_;
  std::shared_ptr<const PluginInfo> declared_;
  // Reads are numbered as they begin, so that a slow one cannot undo a later one.
  int reads_begun_ = 0;
  int read_published_ = 0;
};

}  // namespace tau

#endif  // TAU_HOST_EXTENSION_H_
