#include <unistd.h>

#include <algorithm>

#include "base/findings.h"
#include "base/ids.h"
#include "base/version.h"
#include "coordinator/emit.h"
#include "daemon/control_service.h"
#include "daemon/log_tail.h"
#include "model/diagnose.h"
#include "tools/docs.h"

namespace tau {
namespace {

using absl::StatusOr;
using Stop = const std::stop_token&;

constexpr int kDefaultLogLines = 200;

api::StatusResponse DescribeDaemon(const ControlParts& parts, const std::string& started_at) {
  api::StatusResponse status;
  status.set_version(Version());
  status.set_pid(getpid());
  status.set_config_dir(ValidUtf8(parts.paths.config_dir));
  status.set_plugins_dir(ValidUtf8(parts.config.Get()->host.plugins_dir));
  status.set_started_at(started_at);
  status.set_ready(parts.host.ready());
  const std::vector<api::Plugin> plugins = parts.host.Describe();
  status.set_plugins_ready(std::ranges::count(plugins, "ready", &api::Plugin::state));
  status.set_plugins_failed(std::ranges::count(plugins, "failed", &api::Plugin::state));
  status.set_open_sessions(parts.sessions.All().size());
  for (api::Notice& notice : parts.sessions.dependencies().standing_notices()) {
    *status.add_notices() = std::move(notice);
  }
  return status;
}

StatusOr<api::ListPluginsResponse> ListPlugins(const ControlParts& parts,
                                               const std::string& session_id, Stop stop) {
  TAU_RETURN_IF_ERROR(AwaitPlugins(parts, stop));
  SessionPtr session;
  if (!session_id.empty()) {
    TAU_ASSIGN_OR_RETURN(session, parts.sessions.Use(session_id, stop));
  }
  const auto plugins = session ? session->agent().DescribePlugins() : parts.host.Describe();
  api::ListPluginsResponse response;
  response.mutable_plugins()->Add(plugins.begin(), plugins.end());
  return response;
}

api::Text ReadLogs(const ControlParts& parts, const api::LogsRequest& request) {
  std::vector<std::string> sources;
  if (!request.plugin().empty()) sources.push_back(request.plugin());
  for (const api::Plugin& plugin : parts.host.Describe()) {
    if (sources.empty() || (plugin.name() != request.plugin() && plugin.file() != request.plugin()))
      continue;
    sources.insert(sources.end(), {plugin.name(), plugin.file()});
  }
  return TextOf(TailOfLog(parts.paths.log_file(), sources,
                          request.lines() > 0 ? request.lines() : kDefaultLogLines));
}

// It examines the config as it is on disk, which is what the next reload or start will find.
StatusOr<api::Report> Examine(const ControlParts& parts, const api::ClientContext& client,
                              Stop stop) {
  TAU_RETURN_IF_ERROR(AwaitPlugins(parts, stop));
  TAU_ASSIGN_OR_RETURN(const Workplace workplace, WorkplaceOf(client));
  api::Report report;
  const auto on_disk = LoadConfig(parts.paths.config_dir, workplace.environment);
  if (!on_disk.ok()) {
    AddFinding(report, "config", "fail", on_disk.status().message(),
               "Mend the file, then run `tauctl reload`.");
  } else if (on_disk->warnings.empty()) {
    const bool exists = access(parts.paths.config_file().c_str(), F_OK) == 0;
    AddFinding(report, "config", "ok",
               exists ? parts.paths.config_file() : "no config.yaml; the defaults apply", "");
  } else {
    for (const std::string& warning : on_disk->warnings)
      AddFinding(report, "config", "warn", warning, "");
  }
  report.MergeFrom(DiagnoseProvider(on_disk.value_or(*parts.config.Get()), workplace.cwd,
                                    workplace.environment, stop));
  report.MergeFrom(parts.host.Diagnose(workplace, stop));
  const auto toolset = parts.sessions.toolsets().For(parts.host.Current(), nullptr);
  for (const api::Notice& notice : toolset->notices()) {
    AddFinding(report, "tools", "warn", notice.text(),
               "Change the tool in its plugin, then run `tauctl reload`.");
  }
  return report;
}

void AddPluginMethods(RpcRouter& router, const ControlParts& parts) {
  router.Unary<api::ReloadRequest>(
      "Reload", [&](const auto& request, Stop stop) -> StatusOr<api::ReloadResponse> {
        TAU_RETURN_IF_ERROR(AwaitPlugins(parts, stop));
        api::ReloadResponse response =
            parts.host.Reload(Environment::FromEntries(request.client().environment()));
        const auto toolset = parts.sessions.toolsets().For(parts.host.Current(), nullptr);
        response.mutable_notices()->Add(toolset->notices().begin(), toolset->notices().end());
        return response;
      });
  router.Unary<api::ListRequest>("ListPlugins", [&](const auto& request, Stop stop) {
    return ListPlugins(parts, request.session_id(), stop);
  });
  router.Unary<api::ManagePluginRequest>(
      "ManagePlugin", [&](const auto& request, Stop) { return parts.host.Manage(request); });
  router.Unary<api::CheckPluginRequest>(
      "CheckPlugin", [&](const auto& request, Stop stop) -> StatusOr<api::Report> {
        TAU_ASSIGN_OR_RETURN(const Workplace workplace, WorkplaceOf(request.client()));
        return parts.host.Check(request.path(), workplace, stop);
      });
  router.Unary<api::EmitEventRequest>(
      "EmitEvent", [&](const auto& request, Stop stop) -> StatusOr<api::EmitEventResponse> {
        TAU_ASSIGN_OR_RETURN(const PluginList plugins,
                             PluginsFor(parts, request.session_id(), stop));
        return EmitEvent(plugins, request, stop);
      });
  router.Unary<api::DocsRequest>(
      "Docs", [&](const auto& request, Stop stop) -> StatusOr<api::Text> {
        TAU_ASSIGN_OR_RETURN(const PluginList plugins, PluginsFor(parts, "", stop));
        TAU_ASSIGN_OR_RETURN(const std::string text,
                             LookUpDocs(plugins, request.query(), request.path()));
        return TextOf(text);
      });
}

}  // namespace

void AddDaemonMethods(RpcRouter& router, const ControlParts& parts) {
  AddPluginMethods(router, parts);
  router.Unary<api::StatusRequest>(
      "Status", [&, started_at = Timestamp()](const auto&, Stop) -> StatusOr<api::StatusResponse> {
        return DescribeDaemon(parts, started_at);
      });
  router.Unary<api::StopRequest>("Stop", [&](const auto&, Stop) -> StatusOr<api::StopResponse> {
    parts.request_stop();
    return api::StopResponse();
  });
  router.Unary<api::LogsRequest>("Logs",
                                 [&](const auto& request, Stop stop) -> StatusOr<api::Text> {
                                   TAU_RETURN_IF_ERROR(AwaitPlugins(parts, stop));
                                   return ReadLogs(parts, request);
                                 });
  router.Unary<api::MetricsRequest>("Metrics", [&](const auto&, Stop stop) -> StatusOr<api::Text> {
    TAU_RETURN_IF_ERROR(AwaitPlugins(parts, stop));
    return TextOf(parts.host.Metrics() + parts.model_metrics.Text());
  });
  router.Unary<api::DoctorRequest>("Doctor", [&](const auto& request, Stop stop) {
    return Examine(parts, request.client(), stop);
  });
  router.Unary<api::ServeWebRequest>(
      "ServeWeb", [&](const auto& request, Stop) -> StatusOr<api::ServeWebResponse> {
        TAU_RETURN_IF_ERROR(WorkplaceOf(request.client()).status());
        return parts.web.Serve(request);
      });
}

}  // namespace tau
