#include "cli/daemon.h"

#include "absl/strings/str_cat.h"
#include "base/findings.h"
#include "cli/commands/commands.h"
#include "cli/present.h"
#include "cli/session_flags.h"

namespace tau::cli {
namespace {

using render::Line;

constexpr int kHighestPort = 65535;

void PrintDaemonStatus(const Context& context, const api::StatusResponse& status) {
  Line plugins(absl::StrCat(status.plugins_ready(), " ready"));
  if (status.plugins_failed() > 0) {
    plugins.Add(", ").Add(absl::StrCat(status.plugins_failed(), " failed"), render::kError);
  }
  if (!status.ready()) plugins.Add(", others still starting");
  const auto label = [](string_view text) { return Line(text, render::kMuted); };
  context.out.Print(Line(absl::StrCat("taud ", status.version(), " is "))
                        .Add("running", render::kSuccess)
                        .Add(absl::StrCat(" (pid ", status.pid(), ")")));
  context.out.Print(render::Table{
      .rows = {{label("Since"), Line(LocalTime(status.started_at()))},
               {label("Config"), Line(status.config_dir())},
               {label("Plugins"), plugins.Add(" in " + status.plugins_dir())},
               {label("Sessions"), Line(absl::StrCat(status.open_sessions(), " open"))}}});
}

absl::Status ShowDaemonStatus(const Context& context) {
  absl::StatusOr<RunningDaemon> daemon = FindDaemon(context.paths);
  if (absl::IsUnavailable(daemon.status())) {
    context.PrintResult({{"running", false}, {"config_dir", context.paths.config_dir}},
                        absl::StrCat("taud is not running for ", context.paths.config_dir,
                                     ". Any command that needs it starts it."));
    return AlreadyReported();
  }
  TAU_RETURN_IF_ERROR(daemon.status());
  api::StatusResponse& status = daemon->status;
  if (const std::string warning = VersionWarning(status); !warning.empty()) {
    *status.add_notices() = MakeNotice("warn", warning);
  }
  if (context.json) {
    Json json = ToJson(status);
    json["running"] = true;
    context.out.PrintJson(json);
  } else {
    PrintDaemonStatus(context, status);
    context.PrintNotices(status.notices());
  }
  return absl::OkStatus();
}

absl::Status StopIfRunning(const Context& context) {
  const absl::StatusOr<RunningDaemon> daemon = FindDaemon(context.paths);
  if (!absl::IsUnavailable(daemon.status())) {
    TAU_RETURN_IF_ERROR(daemon.status());
    TAU_RETURN_IF_ERROR(StopDaemon(context.paths, *daemon));
  }
  context.PrintResult({{"stopped", daemon.ok()}},
                      daemon.ok() ? "taud has stopped." : "taud is not running.");
  return absl::OkStatus();
}

absl::Status ShowMetrics(const Context& context) {
  TAU_ASSIGN_OR_RETURN(const api::Text metrics, context.Call(rpc::kMetrics));
  context.PrintResult(ToJson(metrics), metrics.text());
  return absl::OkStatus();
}

absl::Status RunDoctor(const Context& context, const SessionFlags& flags) {
  TAU_ASSIGN_OR_RETURN(const api::AttachRequest attach, flags.ToRequest(context, true));
  api::Report report;
  const absl::StatusOr<RunningDaemon> daemon = FindOrStartDaemon(context.paths);
  if (!daemon.ok()) {
    AddFinding(report, "daemon", "fail", daemon.status().message(),
               absl::StrCat("Mend that, then run `tauctl doctor` again for the other checks. The "
                            "config is ",
                            context.paths.config_file(), ", and the log is ",
                            context.paths.log_file(), "."));
    return context.PrintReport(report);
  }
  const std::string warning = VersionWarning(daemon->status);
  AddFinding(report, "daemon", warning.empty() ? "ok" : "warn",
             absl::StrCat("taud ", daemon->status.version(), ", pid ", daemon->status.pid()),
             warning);
  api::DoctorRequest request;
  *request.mutable_client() = attach.client();
  TAU_ASSIGN_OR_RETURN(const api::Report findings, daemon->client.Call(rpc::kDoctor, request));
  report.MergeFrom(findings);
  return context.PrintReport(report);
}

absl::Status ServeWebPage(const Context& context, const SessionFlags& flags, int port) {
  if (port > kHighestPort) {
    return absl::InvalidArgumentError(absl::StrCat("--port must be at most ", kHighestPort));
  }
  TAU_ASSIGN_OR_RETURN(const api::AttachRequest attach, flags.ToRequest(context, false));
  api::ServeWebRequest request;
  *request.mutable_client() = attach.client();
  request.set_port(port);
  TAU_ASSIGN_OR_RETURN(const api::ServeWebResponse reply, context.Call(rpc::kServeWeb, request));
  context.PrintResult(ToJson(reply), reply.url());
  return absl::OkStatus();
}

}  // namespace

void AddDaemonCommands(Command root) {
  Command web = root.Add("web", "Serve the web page on loopback, and print its address");
  auto& port = web.Keep<int>();
  auto& web_flags = web.Keep<SessionFlags>();
  web.Option("--port", "N", port, "Default: any free port");
  web_flags.AddExtensionFlags(web);
  web.Footer(
         "The page's sessions run in this directory, with this environment.\n"
         "Whoever has the address can run commands as you.")
      .Run([&](const Context& context) { return ServeWebPage(context, web_flags, port); });

  root.Add("status", "Report on the daemon; exits with 1 if it is not running")
      .Run(ShowDaemonStatus);
  root.Add("stop", "Stop the daemon and its plugins").Run(StopIfRunning);
  root.Add("metrics", "Print counters and latencies in Prometheus' text format").Run(ShowMetrics);

  Command doctor = root.Add("doctor", "Check the config, the provider, the plugins and Python");
  auto& doctor_flags = doctor.Keep<SessionFlags>();
  doctor_flags.AddExtensionFlags(doctor);
  doctor.Run([&](const Context& context) { return RunDoctor(context, doctor_flags); });
}

}  // namespace tau::cli
