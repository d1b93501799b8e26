// What the user asks of a Supervisor: loading, replacing and unloading. See also recovery.cc.

#include "host/supervisor.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/either_stop.h"
#include "coordinator/notices.h"

namespace tau {
namespace {

// How long a replaced process has for calls that have no timeout of their own.
constexpr absl::Duration kUntimedDrain = absl::Minutes(10);
// How long a plugin that must stop first has for its calls, before and again after others wait.
constexpr absl::Duration kStopFirstDrain = absl::Seconds(30);
constexpr absl::Duration kFarewellTimeout = absl::Seconds(5);

}  // namespace

void LoadReport::Fail(const std::string& plugin, string_view text) {
  api::Notice& notice = notices.emplace_back(Warning(text));
  notice.set_level("error");
  notice.set_source(plugin);
  failed = true;
}

void LoadReport::Add(const LoadReport& other) {
  notices.insert(notices.end(), other.notices.begin(), other.notices.end());
  failed |= other.failed;
}

Supervisor::Supervisor(PluginContext context, PluginMemory& memory,
                       std::shared_ptr<PluginMetrics> metrics, const LaunchSpec& spec)
    : context_(std::move(context)),
      memory_(memory),
      metrics_(std::move(metrics)),
      file_(spec.plugin.file),
      python_(spec.plugin.python),
      own_session_(spec.placement.session_id),
      status_{.plugin = spec.plugin, .record = memory.Of(file_)} {}

std::shared_ptr<Supervisor> Supervisor::Create(const PluginContext& context, PluginMemory& memory,
                                               std::shared_ptr<PluginMetrics> metrics,
                                               const LaunchSpec& spec) {
  const std::shared_ptr<Supervisor> self(new Supervisor(context, memory, metrics, spec));
  auto on_event_trouble = [weak = self->weak_from_this()](const std::string& session_id,
                                                          string_view what) {
    const auto alive = weak.lock();
    if (!alive || alive->closing_.stop_requested() || !alive->event_warnings_.Admit()) return;
    alive->Tell(session_id, Warning(absl::StrCat("The plugin ", what, ".")));
  };
  self->router_ =
      std::make_shared<CallRouter>(context, std::move(metrics), std::move(on_event_trouble));
  self->plugin_ = std::make_shared<HostedPlugin>(self->router_, self->file_);
  self->plugin_->Update(std::make_shared<const PluginInfo>(self->status_.Info()),
                        spec.plugin.settings);
  return self;
}

LoadReport Supervisor::Load(const LaunchSpec& spec, bool reloading, const ClaimName& claim) {
  InterruptStart();
  const std::scoped_lock lifecycle(lifecycle_mu_);

  LoadReport report;
  const PluginFile& plugin = spec.plugin;
  std::unique_lock transition(transition_mu_);
  Publish([&](PluginStatus& status) { status.plugin = plugin; });
  if (!plugin.settings.enabled) {
    TakeDown(PluginPhase::kDisabled, "");
    return report;
  }
  start_attempt_ = std::stop_source();
  const EitherStop stop(start_attempt_.get_token(), closing_.get_token());
  transition.unlock();

  const absl::Status outcome =
      plugin.problem.ok() ? Replace(spec, reloading, claim, stop.token(), report) : plugin.problem;
  if (outcome.ok()) return report;

  const std::string reason(outcome.message());
  const bool keeps_old = status().Up() && !plugin.missing() && !plugin.python;
  if (keeps_old && status().phase == PluginPhase::kRestarting) StartLoadedVersion();
  transition.lock();
  if (!keeps_old) {
    TakeDown(PluginPhase::kFailed, reason);
  } else if (status_.Up()) {
    Publish([&](PluginStatus& status) { status.error = "the new version failed: " + reason; });
  }
  report.Fail(status_.name(),
              absl::StrCat(plugin.python ? "The Python host" : plugin.path, " did not load",
                           keeps_old ? ", and the old version keeps serving: " : ": ", reason));
  return report;
}

absl::Status Supervisor::Replace(const LaunchSpec& spec, bool reloading, const ClaimName& claim,
                                 std::stop_token stop, LoadReport& report) {
  MakeWayFor(spec.plugin);
  TAU_ASSIGN_OR_RETURN(const auto extension, Start(spec, claim, std::move(stop)));
  if (const absl::Status refused = reloading ? extension->Reload(report.notices) : absl::OkStatus();
      !refused.ok()) {
    // With no older version to go back to, one that only complains is better than none.
    if (status().Up() || !absl::IsFailedPrecondition(refused)) {
      return extension->process().Abandon(refused);
    }
    report.Fail(extension->identity().plugin, absl::StrCat("Loaded, but ", refused.message()));
  }
  if (reloading && extension->incomplete()) {
    report.Fail(extension->identity().plugin, "Not every extension loaded. /session says why.");
  }
  Remember(*extension->declared(), /*started=*/true);
  loaded_ = spec;
  const std::scoped_lock transition(transition_mu_);
  restart_policy_ = {};
  Install(extension, reloading);
  if (status_.Up()) Publish([](PluginStatus& status) { status.error.clear(); });
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<Extension>> Supervisor::Start(const LaunchSpec& spec,
                                                             const ClaimName& claim,
                                                             std::stop_token stop) {
  TAU_ASSIGN_OR_RETURN(auto extension, Extension::Identify(context_, spec, std::move(stop)));
  absl::Status outcome = claim(extension->identity().plugin);
  if (outcome.ok()) {
    Remember(*extension->declared(), /*started=*/false);
    std::vector<std::string> guards = spec.plugin.guards;
    if (const auto before = status().declared) {
      for (const std::string& guard : before->description.guards()) {
        if (std::ranges::count(guards, guard) == 0) guards.push_back(guard);
      }
    }
    outcome = extension->Initialize(router_, guards, [weak = weak_from_this()] {
      if (const auto self = weak.lock()) self->OnDeclarationsChanged();
    });
  }
  if (!outcome.ok()) return extension->process().Abandon(outcome);
  return extension;
}

// A guard is remembered before its Init, and forgotten only for a version that works.
void Supervisor::Remember(const PluginInfo& declared, bool started) {
  const bool guard = declared.Has("guard");
  absl::Status saved;
  if (python_) {
    for (const std::string& path : declared.description.guards()) {
      saved.Update(memory_.Update(path, [](PluginRecord& record) { record.guard = true; }));
    }
  } else if (guard || started) {
    saved = memory_.Update(file_, [&](PluginRecord& record) {
      record.guard = guard;
      record.name = guard ? declared.name : "";
    });
  }
  if (!saved.ok()) {
    Tell("", Warning(absl::StrCat("Cannot record whether it is a guard: ", saved.message())));
  }
}

// Usually the old process serves until the new one is ready. Two kinds cannot.
void Supervisor::MakeWayFor(const PluginFile& successor) {
  std::unique_lock transition(transition_mu_);
  const std::shared_ptr<Extension> old = current_;
  transition.unlock();
  const bool stop_first = successor.settings.stop_first;
  if (!old || !(successor.python || stop_first)) return;

  // It serves on while its long calls finish, so that few others have to wait for them.
  const Patience drain{kStopFirstDrain, closing_.get_token()};
  if (stop_first) router_->AwaitCalls(*old, drain);
  // Those that do wait keep their whole timeout for the new process.
  const auto pause = router_->PauseWaitingCalls();
  if (successor.python) SayFarewell(*old, successor.settings.event_timeout);

  transition.lock();
  if (current_ != old) return;
  Detach();
  Publish([](PluginStatus& status) { status.phase = PluginPhase::kRestarting; });
  if (!stop_first) return Retire(old);
  transition.unlock();
  router_->AwaitCalls(*old, drain);
  old->process().Stop();
  old->process().AwaitEnd();
}

void Supervisor::SayFarewell(const Extension& old, absl::Duration timeout) {
  if (!old.declared()->Wants("session_shutdown")) return;
  for (const auto& event : context_.services.Greeting(own_session_, /*farewell=*/true)) {
    const PluginAnswer answer =
        router_->CallAndWait({.kind = CallKind::kHook,
                              .context = {own_session_, event->name, closing_.get_token()},
                              .body = PluginRequest::BodyOf(event),
                              .timeout = std::min(timeout, kFarewellTimeout),
                              .last = true});
    router_->ReportOn(*event, answer);
  }
}

void Supervisor::Install(const std::shared_ptr<Extension>& extension, bool greet) {
  {
    const std::scoped_lock lock(status_mu_);
    std::erase_if(processes_, [](const auto& process) { return process.expired(); });
    processes_.push_back(extension->process().weak_from_this());
  }
  if (closing_.stop_requested()) return extension->process().Stop();

  // Calls are held from here, so that no session's session_start slips past the greeting.
  router_->Hold();
  if (const auto old = Detach()) Retire(old);
  current_ = extension;
  current_since_ = absl::Now();
  restart_timer_.reset();
  Publish([&](PluginStatus& status) {
    status.phase = PluginPhase::kReady;
    status.declared = extension->declared();
    status.pid = extension->process().pid();
    status.protocol = extension->process().protocol();
  });
  extension->host().ui().Open();
  CallRouter::Events greeting;
  if (greet && extension->declared()->Wants("session_start")) {
    greeting = context_.services.Greeting(own_session_, /*farewell=*/false);
  }
  router_->Serve(extension, greeting);

  extension->process().WhenEnded([weak = weak_from_this(), tasks = context_.tasks,
                                  serial = extension->process().serial()](std::string ending) {
    tasks->Run([weak, serial, ending = std::move(ending)] {
      if (const auto self = weak.lock()) self->OnEnded(serial, ending);
    });
  });
}

std::shared_ptr<Extension> Supervisor::Detach() {
  std::shared_ptr<Extension> old = std::exchange(current_, nullptr);
  if (!old) return nullptr;
  router_->Hold();
  old->host().ui().Close();
  context_.services.ClearUi(old->identity());
  return old;
}

// Nobody waits for this, so time with a dialog open need not count.
void Supervisor::Retire(const std::shared_ptr<Extension>& extension) {
  const PluginSettings& settings = status_.plugin.settings;
  // Its calls may have begun under either config.
  const absl::Duration limit = std::min(
      std::max({settings.tool_timeout, settings.event_timeout, extension->longest_timeout()}),
      kUntimedDrain);
  context_.tasks->Run([router = router_, extension, limit, stop = closing_.get_token()] {
    router->AwaitCalls(*extension, {limit, stop, [&] { return extension->host().TimeWithUser(); }});
    extension->process().Stop();
  });
}

void Supervisor::TakeDown(PluginPhase phase, const std::string& reason) {
  if (closing_.stop_requested()) return;
  if (const auto old = Detach()) Retire(old);
  restart_timer_.reset();
  if (phase == PluginPhase::kDisabled) {
    router_->Refuse(std::string(), absl::UnavailableError("it has been disabled or removed"));
  } else {
    // Without the plugin's last output, which is for the user and not for a model.
    const absl::Status down = absl::UnavailableError(
        absl::StrCat("it is not running, since ", PluginProcess::WithoutLastWords(reason)));
    router_->Refuse(down, down);
  }
  Publish([&](PluginStatus& status) {
    status.phase = phase;
    status.error = reason;
  });
}

void Supervisor::Remove() {
  const std::scoped_lock transition(transition_mu_);
  start_attempt_.request_stop();
  TakeDown(PluginPhase::kDisabled, "");
}

void Supervisor::Withdraw(const std::string& reason) {
  const std::scoped_lock transition(transition_mu_);
  start_attempt_.request_stop();
  TakeDown(PluginPhase::kFailed, reason);
}

void Supervisor::InterruptStart() {
  const std::scoped_lock transition(transition_mu_);
  start_attempt_.request_stop();
}

void Supervisor::Close() {
  const TaskGroup::Ticket ticket = context_.tasks->Enter();
  const std::scoped_lock transition(transition_mu_);
  if (!closing_.request_stop()) return;
  start_attempt_.request_stop();
  restart_timer_.reset();
  if (const auto old = ticket ? Detach() : nullptr) old->process().Stop();
  const absl::Status stopped = absl::UnavailableError("it has been stopped");
  router_->Refuse(stopped, stopped);
}

void Supervisor::EndProcesses() {
  std::unique_lock lock(status_mu_);
  const auto processes = processes_;
  lock.unlock();
  for (const auto& weak : processes) {
    if (const auto process = weak.lock()) process->Stop();
  }
  for (const auto& weak : processes) {
    if (const auto process = weak.lock()) process->AwaitEnd();
  }
}

bool Supervisor::Finished() const {
  const std::scoped_lock lock(status_mu_);
  return !status_.Up() &&
         std::ranges::all_of(processes_, [](const auto& process) { return process.expired(); });
}

void Supervisor::OnDeclarationsChanged() {
  std::unique_lock transition(transition_mu_);
  if (!current_ || current_->declared() == status_.declared) return;
  const std::shared_ptr<const PluginInfo> declared = current_->declared();
  transition.unlock();
  Remember(*declared, /*started=*/false);
  transition.lock();
  if (current_) Publish([&](PluginStatus& status) { status.declared = current_->declared(); });
}

void Supervisor::Publish(const std::function<void(PluginStatus&)>& change) {
  PluginStatus status = status_;
  status.record = memory_.Of(file_);
  change(status);
  if (!current_) status.pid = 0;
  const bool same_info = status.declared && status.declared == status_.declared &&
                         status.on_failure() == status_.on_failure() && !python_;
  plugin_->Update(same_info ? plugin_->info() : std::make_shared<const PluginInfo>(status.Info()),
                  status.plugin.settings);
  metrics_->SetName(status.name());
  {
    const std::scoped_lock lock(status_mu_);
    status_ = std::move(status);
  }
  context_.services.PluginsChanged(own_session_);
}

void Supervisor::Tell(const std::string& session_id, api::Notice notice) {
  Caller caller{.plugin = status().name(), .own_session = own_session_};
  if (!session_id.empty()) caller.serving = {{.session_id = session_id}};
  context_.services.Notify(caller, std::move(notice));
}

PluginStatus Supervisor::status() const {
  const std::scoped_lock lock(status_mu_);
  return status_;
}

bool Supervisor::listed() const {
  const std::scoped_lock lock(status_mu_);
  return status_.Listed();
}

}  // namespace tau
