#include "host/plugin_host.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/duration.h"
#include "coordinator/notices.h"
#include "host/check.h"
#include "host/diagnose.h"
#include "host/fleet.h"
#include "host/folder_watch.h"
#include "host/manage.h"
#include "host/ticker.h"

namespace tau {
namespace {

constexpr absl::Duration kShortestSchedule = absl::Milliseconds(10);

bool EveryFile(const std::string& /*file*/) { return true; }

absl::Duration ScheduleInterval(const Environment& environment, LoadReport& report) {
  const std::string text = environment.Get("TAU_SCHEDULE_INTERVAL");
  const auto interval = text.empty() ? absl::ZeroDuration() : ParseGoDuration(text);
  if (interval && (*interval == absl::ZeroDuration() || *interval >= kShortestSchedule)) {
    return *interval;
  }
  report.notices.push_back(Warning(absl::StrCat(
      "TAU_SCHEDULE_INTERVAL is \"", text, "\", so no `schedule` events are sent. Set it to a ",
      "duration of at least ", FormatGoDuration(kShortestSchedule), ", such as 30s or 1h30m.")));
  return absl::ZeroDuration();
}

// A block goes by the name that its plugin reports. Under any other, a policy would be silently
// void.
void WarnOfMisnamedBlocks(const Config& config, const std::vector<api::Plugin>& plugins,
                          LoadReport& report) {
  for (const auto& [key, block] : config.plugin_blocks) {
    if (std::ranges::count(plugins, key, &api::Plugin::name) > 0) continue;
    for (const api::Plugin& plugin : plugins) {
      if (!absl::EqualsIgnoreCase(key, plugin.name()) && key != plugin.file()) continue;
      report.notices.push_back(Warning(absl::StrCat("No plugin reads plugins.", key,
                                                    " in config.yaml. Rename the block to plugins.",
                                                    plugin.name(), ".")));
    }
  }
}

class FleetHost final : public PluginHost {
 public:
  FleetHost(Dependencies dependencies, PluginMemory::Records records)
      : deps_(std::move(dependencies)),
        tasks_(std::make_shared<TaskGroup>(deps_.workers)),
        memory_(deps_.records, std::move(records)) {}
  ~FleetHost() override { FleetHost::Shutdown(); }

  void Start(PluginServices& services, Environment environment) override {
    context_.emplace(
        PluginContext{services, deps_.state, deps_.config, deps_.loop, deps_.rpc, tasks_});
    fleet_.emplace(SetContext{*context_, deps_.workers, memory_, metrics_}, deps_.paths);
    schedule_ = std::make_shared<Ticker>(*context_, [this] { SendScheduleTick(); });
    watch_ = std::make_shared<Ticker>(*context_, [this] { LoadChangedFiles(); });
    tasks_->Run([this, environment = std::move(environment)] {
      const std::scoped_lock loading(load_mu_);
      for (const api::Notice& notice : LoadAll(environment).notices) LogNotice(notice);
      const std::scoped_lock lock(ready_mu_);
      ready_ = true;
      became_ready_.notify_all();
    });
  }

  bool ready() const override {
    const std::scoped_lock lock(ready_mu_);
    return ready_;
  }

  // At Shutdown, the first load is cut short and so comes to its end.
  void WaitUntilReady(std::stop_token stop) override {
    std::unique_lock lock(ready_mu_);
    became_ready_.wait(lock, stop, [&] { return ready_; });
  }

  std::unique_ptr<SessionPlugins> OpenSession(const std::string& session_id,
                                              const Workplace& workplace,
                                              std::stop_token stop) override {
    WaitUntilReady(stop);
    return fleet_->OpenSession(session_id, workplace, stop);
  }

  api::ReloadResponse Reload(const Environment& environment) override {
    LoadReport report;
    if (const auto turn = TakeTurn(); !turn.ticket) {
      report.Fail("", "taud is stopping.");
    } else if (auto config = LoadConfig(deps_.paths.config_dir, environment); !config.ok()) {
      report.Fail("", absl::StrCat("Nothing was reloaded, and the old config stays in force: ",
                                   config.status().message()));
    } else {
      for (const std::string& text : config->warnings) report.notices.push_back(Warning(text));
      deps_.config.Set(*std::move(config));
      report.Add(LoadAll(environment));
    }

    api::ReloadResponse response;
    response.set_failed(report.failed);
    for (const api::Notice& notice : report.notices) {
      LogNotice(notice);
      *response.add_notices() = notice;
    }
    for (api::Plugin& plugin : Describe()) *response.add_plugins() = std::move(plugin);
    return response;
  }

  absl::StatusOr<api::ManagePluginResponse> Manage(
      const api::ManagePluginRequest& request) override {
    if (request.action() == api::ManagePluginRequest::ACTION_DISABLE) {
      // A load that this plugin is holding up would keep the user from the way out.
      const auto file =
          FindPluginFile(request.plugin(), deps_.config.Get()->host, memory_, *fleet_);
      if (file.ok()) fleet_->InterruptStart(*file);
    }
    const auto turn = TakeTurn();
    if (!turn.ticket) return absl::UnavailableError("taud is stopping");
    return ManagePlugin(request, deps_.config.Get()->host, memory_, *fleet_);
  }

  PluginList Current() const override { return fleet_->DaemonPlugins(); }
  std::vector<api::Plugin> Describe() const override { return fleet_->Describe(); }
  std::string Metrics() const override { return metrics_.PrometheusText(); }

  api::Report Check(const std::string& path, const Workplace& workplace,
                    std::stop_token stop) override {
    const TaskGroup::Ticket ticket = tasks_->Enter();
    if (!ticket) return {};
    return CheckPlugin(path, workplace, {*context_, deps_.workers, *fleet_, stop},
                       deps_.check_schema);
  }

  api::Report Diagnose(const Workplace& workplace, std::stop_token stop) override {
    WaitUntilReady(stop);
    const TaskGroup::Ticket ticket = tasks_->Enter();
    if (!ticket) return {};
    return DiagnosePlugins(workplace, {*context_, deps_.workers, *fleet_, stop});
  }

  void Shutdown() override { tasks_->End(); }

 private:
  // The right to load plugins.
  struct Turn {
    TaskGroup::Ticket ticket;
    std::unique_lock<std::mutex> lock;
  };

  Turn TakeTurn() {
    WaitUntilReady({});
    return {tasks_->Enter(), std::unique_lock(load_mu_)};
  }

  LoadReport LoadAll(const Environment& environment) {
    fleet_->SetEnvironment(environment);
    LoadReport report = fleet_->Load(EveryFile, EveryFile);
    WarnOfMisnamedBlocks(*deps_.config.Get(), fleet_->Describe(), report);
    schedule_->SetInterval(ScheduleInterval(environment, report));
    watch_->SetInterval(deps_.config.Get()->host.watch ? FolderWatch::kInterval
                                                       : absl::ZeroDuration());
    return report;
  }

  void SendScheduleTick() const {
    wire::HandleEventRequest request;
    request.set_event("schedule");
    const auto event = EncodedEvent::From(std::move(request));
    for (const auto& member : fleet_->Everyone()) member->plugin()->Post(event);
  }

  void LoadChangedFiles() {
    const auto turn = TakeTurn();
    const auto files =
        folder_watch_.Look(ScanPlugins(deps_.config.Get()->host.plugins_dir), fleet_->plan());
    if (files.empty()) return;
    for (const std::string& file : files) {
      context_->services.Announce(Info(absl::StrCat("Reloading ", file, ", which has changed.")));
    }
    const auto changed = [&](const std::string& file) { return files.contains(file); };
    for (const api::Notice& notice : fleet_->Load(changed, changed).notices) {
      context_->services.Announce(notice);
    }
  }

  const Dependencies deps_;
  const std::shared_ptr<TaskGroup> tasks_;
  PluginMemory memory_;
  MetricsRegistry metrics_;
  // Set by Start.
  std::optional<PluginContext> context_;
  std::optional<Fleet> fleet_;
  std::shared_ptr<Ticker> schedule_;
  std::shared_ptr<Ticker> watch_;

  std::mutex load_mu_;
  FolderWatch folder_watch_;

  mutable std::mutex ready_mu_;
  std::condition_variable_any became_ready_;
  bool ready_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<PluginHost>> PluginHost::Create(Dependencies dependencies) {
  TAU_ASSIGN_OR_RETURN(PluginMemory::Records records, dependencies.records.LoadRecords());
  return std::make_unique<FleetHost>(std::move(dependencies), std::move(records));
}

}  // namespace tau
