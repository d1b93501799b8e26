#ifndef TAU_HOST_PLUGIN_HOST_H_
#define TAU_HOST_PLUGIN_HOST_H_

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "base/paths.h"
#include "base/workers.h"
#include "broker/rpc_loop.h"
#include "config/config.h"
#include "coordinator/plugin.h"
#include "coordinator/plugin_services.h"
#include "coordinator/store.h"
#include "process/event_loop.h"

namespace tau {

// Finds, runs, supervises and reloads the plugins. It also sends the `schedule` ticks and acts on
// `host.watch`. Thread-safe.
class PluginHost : public PluginSource {
 public:
  // Each outlives the host. The runtime directory exists.
  struct Dependencies {
    Paths paths;
    CurrentConfig& config;
    PluginState& state;
    PluginRecords& records;
    EventLoop& loop;
    Workers& workers;
    RpcLoop& rpc;
    // Whether providers accept a tool's schema.
    std::function<absl::Status(string_view schema)> check_schema;
  };

  // Starts no plugin yet. Every SessionPlugins and Plugin must be gone before the host is.
  static absl::StatusOr<std::unique_ptr<PluginHost>> Create(Dependencies dependencies);

  // Begins to start the plugins, and returns at once. Called once, before anything below.
  virtual void Start(PluginServices& services, Environment environment) = 0;
  // Every plugin has started or failed.
  virtual bool ready() const = 0;
  // Also returns when `stop` is requested, or at Shutdown.
  virtual void WaitUntilReady(std::stop_token stop) = 0;

  // The daemon's plugins in load order, failed and disabled ones too. One with `scope: session` is
  // listed with no process.
  virtual std::vector<api::Plugin> Describe() const = 0;
  // Blocks until the plugin has started or stopped.
  virtual absl::StatusOr<api::ManagePluginResponse> Manage(
      const api::ManagePluginRequest& request) = 0;

  // Calls, failures, latency and restarts per plugin, as Prometheus text.
  virtual std::string Metrics() const = 0;
  // Starts the plugin or Python extension at `path` alone, and tries each part of the contract.
  virtual api::Report Check(const std::string& path, const Workplace& workplace,
                            std::stop_token stop) = 0;
  // Examines the plugins folder, the plugins and Python.
  virtual api::Report Diagnose(const Workplace& workplace, std::stop_token stop) = 0;

  // Ends every plugin process in bounded time, those of open sessions too, and fails the calls and
  // starts that are under way. Afterwards PluginServices is called no more. Harmless when repeated.
  virtual void Shutdown() = 0;
};

}  // namespace tau

#endif  // TAU_HOST_PLUGIN_HOST_H_
