#include "daemon/daemon.h"

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <optional>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "base/log.h"
#include "base/version.h"
#include "coordinator/plugin_gateway.h"
#include "daemon/control_service.h"
#include "daemon/control_socket.h"
#include "daemon/systemd.h"
#include "model/catalog.h"
#include "store/database.h"
#include "store/state_file.h"
#include "tools/builtins.h"
#include "tools/schema.h"

namespace tau {
namespace {

AgentSettings SettingsOf(const Config& config) {
  return {.max_steps = config.host.max_steps,
          .max_views_per_plugin = config.host.max_views_per_plugin,
          .trace_redacted_text = config.host.trace_redacted_text,
          .show_reasoning = config.show_reasoning,
          .session_linger = config.host.session_linger,
          .auto_compact = config.auto_compact.enabled,
          .compact_threshold = config.auto_compact.threshold_ratio,
          .compact_target = config.auto_compact.target_ratio,
          .compact_model = config.auto_compact.model};
}

// Owns every part. Only the main thread calls it.
class Daemon {
 public:
  Daemon(const Paths& paths, Config config, std::unique_ptr<Database> database,
         std::unique_ptr<StateFile> state)
      : paths_(paths),
        config_(std::move(config)),
        database_(std::move(database)),
        state_(std::move(state)) {}

  // Threads end here, while all that they use is still there.
  ~Daemon() {
    timers_.Stop();
    if (socket_) socket_->Close();
    web_.Stop();
    router_->Stop();
    if (sessions_) sessions_->Shutdown();
    if (host_) host_->Shutdown();
    router_->Drain();
    if (background_.joinable()) background_.join();
    host_.reset();
    rpc_.reset();
    workers_.reset();
    loop_.reset();
  }

  absl::Status Start() {
    TAU_ASSIGN_OR_RETURN(rpc_, RpcLoop::Create());
    TAU_ASSIGN_OR_RETURN(host_, PluginHost::Create({.paths = paths_,
                                                    .config = config_,
                                                    .state = *state_,
                                                    .records = *database_,
                                                    .loop = *loop_,
                                                    .workers = *workers_,
                                                    .rpc = *rpc_,
                                                    .check_schema = CheckSchema}));
    dependencies_.emplace(CoordinatorDependencies());
    sessions_.emplace(*dependencies_);
    gateway_ = NewPluginGateway(*sessions_);
    parts_.emplace(ControlParts{paths_, config_, *host_, *sessions_, web_, model_metrics_,
                                [] { kill(getpid(), SIGTERM); }});
    AddSessionMethods(*router_, *parts_);
    AddDaemonMethods(*router_, *parts_);

    for (const api::Notice& notice : StandingNotices()) LogNotice(notice);
    host_->Start(*gateway_, Environment::OfThisProcess());
    socket_.emplace(paths_, token_, *loop_, timers_, *rpc_, router_);
    TAU_RETURN_IF_ERROR(socket_->Listen());
    InBackground([] {});
    return absl::OkStatus();
  }

  void Reload() {
    NotifySystemdOfReload();
    InBackground([this] {
      const api::ReloadResponse outcome = host_->Reload(Environment::OfThisProcess());
      for (const SessionPtr& session : sessions_->All()) {
        for (const api::Notice& notice : outcome.notices()) session->agent().Show(notice);
      }
    });
  }

 private:
  // Runs `work` once the plugins have loaded and earlier work is done, then reports readiness.
  void InBackground(std::function<void()> work) {
    background_ =
        std::thread([this, earlier = std::move(background_), work = std::move(work)]() mutable {
          if (earlier.joinable()) earlier.join();
          host_->WaitUntilReady({});
          work();
          NotifySystemd("READY=1");
        });
  }

  std::vector<api::Notice> StandingNotices() const {
    std::vector<api::Notice> notices;
    const auto config = config_.Get();
    for (const std::string& warning : config->warnings) notices.push_back(Warning(warning));
    if (const std::string damage = state_->warning(); !damage.empty())
      notices.push_back(Warning(damage));
    return notices;
  }

  Dependencies CoordinatorDependencies() {
    return {.plugins = *host_,
            .models = *models_,
            .store = *database_,
            .workers = *workers_,
            .builtins = BuiltinTools(*loop_),
            .check_schema = CheckSchema,
            .check_arguments = CheckArguments,
            .settings = [this] { return SettingsOf(*config_.Get()); },
            .standing_notices = [this] { return StandingNotices(); },
            .run_after = std::bind_front(&Timers::After, &timers_),
            .count_reply = std::bind_front(&ModelMetrics::Count, &model_metrics_)};
  }

  const Paths paths_;
  const std::string token_ = RandomHex(32);
  CurrentConfig config_;
  const std::unique_ptr<Database> database_;
  const std::unique_ptr<StateFile> state_;
  const std::unique_ptr<ModelCatalog> models_ = NewModelCatalog(config_);
  ModelMetrics model_metrics_;
  std::unique_ptr<EventLoop> loop_ = std::make_unique<EventLoop>();
  std::unique_ptr<Workers> workers_ = std::make_unique<Workers>();
  Timers timers_{*loop_, *workers_};
  std::unique_ptr<RpcLoop> rpc_;
  std::unique_ptr<PluginHost> host_;
  std::optional<Dependencies> dependencies_;
  std::optional<Sessions> sessions_;
  std::unique_ptr<PluginServices> gateway_;
  WebHost web_{paths_.control_socket(), token_};
  std::optional<ControlParts> parts_;
  const std::shared_ptr<RpcRouter> router_ =
      std::make_shared<RpcRouter>("tau.control.v1.Control", token_, *workers_);
  std::optional<ControlSocket> socket_;
  std::thread background_;
};

// Every thread inherits the mask, so these reach only sigwait.
sigset_t BlockSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // A parent may have left these ignored, which would drop them or lose children's exit statuses.
  for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGCHLD}) std::signal(number, SIG_DFL);
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
  return signals;
}

}  // namespace

absl::Status RunDaemon(const Paths& paths, const std::function<void()>& on_listening) {
  const sigset_t signals = BlockSignals();
  TAU_ASSIGN_OR_RETURN(Config config, LoadConfig(paths.config_dir, Environment::OfThisProcess()));
  TAU_ASSIGN_OR_RETURN(auto database, Database::Open(paths.database()));
  TAU_ASSIGN_OR_RETURN(auto state, StateFile::Open(paths.plugin_state()));
  TAU_RETURN_IF_ERROR(ControlSocket::PrepareDirectory(paths));
  const absl::Cleanup remove_runtime_dir = [&] {
    std::error_code ignored;
    std::filesystem::remove_all(paths.runtime_dir, ignored);
  };

  Log(LogLevel::kInfo, "taud", absl::StrCat("starting version ", Version(), " as pid ", getpid()));
  Daemon daemon(paths, std::move(config), std::move(database), std::move(state));
  TAU_RETURN_IF_ERROR(daemon.Start());
  on_listening();
  for (int number = 0; sigwait(&signals, &number) == 0 && number == SIGHUP;) daemon.Reload();
  NotifySystemd("STOPPING=1");
  Log(LogLevel::kInfo, "taud", "stopping");
  return absl::OkStatus();
}

}  // namespace tau
