#ifndef TAU_HOST_SUPERVISOR_H_
#define TAU_HOST_SUPERVISOR_H_

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "host/hosted_plugin.h"
#include "host/plugin_memory.h"
#include "host/plugin_status.h"
#include "host/restart_policy.h"

namespace tau {

struct LoadReport {
  void Fail(const std::string& plugin, string_view text);
  void Add(const LoadReport& other);

  std::vector<api::Notice> notices;
  bool failed = false;
};

// Keeps one plugin supplied with a process: it starts, replaces, restarts and stops them.
// Thread-safe. It must be closed, or have finished, before it is dropped.
class Supervisor : public std::enable_shared_from_this<Supervisor> {
 public:
  // Asked between GetCapabilities and Init, since the name opens that plugin's config and state.
  using ClaimName = std::function<absl::Status(const std::string& name)>;

  static std::shared_ptr<Supervisor> Create(const PluginContext& context, PluginMemory& memory,
                                            std::shared_ptr<PluginMetrics> metrics,
                                            const LaunchSpec& spec);

  // Brings the plugin in line with `spec`, and blocks until it has started or failed. A version
  // that works is not given up for one that does not. Without `reloading`, no session has met the
  // plugin yet.
  LoadReport Load(const LaunchSpec& spec, bool reloading, const ClaimName& claim);
  // The plugin is gone, and passes every hook. Its process finishes its calls in the background.
  void Remove();
  // The same, but hooks fail with `reason`.
  void Withdraw(const std::string& reason);
  // Makes a start that is under way fail.
  void InterruptStart();
  // Fails all calls, and makes each process end. It does not wait for them.
  void Close();
  // Stops its processes, whatever calls they have, and waits for them. It must be closed or down.
  void EndProcesses();

  const std::string& file() const { return file_; }
  bool python() const { return python_; }
  const std::shared_ptr<HostedPlugin>& plugin() const { return plugin_; }
  CallRouter& router() const { return *router_; }
  PluginStatus status() const;
  bool listed() const;
  // It is down, and each of its processes has ended.
  bool Finished() const;

 private:
  Supervisor(PluginContext context, PluginMemory& memory, std::shared_ptr<PluginMetrics> metrics,
             const LaunchSpec& spec);

  // These block, and need `lifecycle_mu_`.
  absl::StatusOr<std::shared_ptr<Extension>> Start(const LaunchSpec& spec, const ClaimName& claim,
                                                   std::stop_token stop);
  absl::Status Replace(const LaunchSpec& spec, bool reloading, const ClaimName& claim,
                       std::stop_token stop, LoadReport& report);
  void MakeWayFor(const PluginFile& successor);
  void SayFarewell(const Extension& old, absl::Duration timeout);
  void StartLoadedVersion();

  // These do not block, and need `transition_mu_`.
  void Install(const std::shared_ptr<Extension>& extension, bool greet);
  std::shared_ptr<Extension> Detach();
  void Retire(const std::shared_ptr<Extension>& extension);
  void TakeDown(PluginPhase phase, const std::string& reason);
  void RestartLater(absl::Duration uptime, const std::string& reason);
  void Publish(const std::function<void(PluginStatus&)>& change);

  void OnEnded(int serial, const std::string& ending);
  void OnDeclarationsChanged();
  void Restart();
  void Remember(const PluginInfo& declared, bool started);
  void Tell(const std::string& session_id, api::Notice notice);

  const PluginContext context_;
  PluginMemory& memory_;
  const std::shared_ptr<PluginMetrics> metrics_;
  const std::string file_;
  const bool python_;
  const std::string own_session_;
  std::shared_ptr<CallRouter> router_;
  std::shared_ptr<HostedPlugin> plugin_;
  std::stop_source closing_;
  RateLimit event_warnings_{3, 0.1};

  // The three locks are taken in this order. The first makes starts take turns, and is the only one
  // held across a call to the plugin; nothing that a plugin can call needs it.
  std::mutex lifecycle_mu_;
  // The version that a restart runs.
  std::optional<LaunchSpec> loaded_;

  std::mutex transition_mu_;
  std::shared_ptr<Extension> current_;
  absl::Time current_since_;
  RestartPolicy restart_policy_;
  EventLoop::Handle restart_timer_;
  std::stop_source start_attempt_;

  // Written under both this and `transition_mu_`.
  mutable std::mutex status_mu_;
  PluginStatus status_;
  // Each that has served, until it has ended.
  std::vector<std::weak_ptr<PluginProcess>> processes_;
};

}  // namespace tau

#endif  // TAU_HOST_SUPERVISOR_H_
