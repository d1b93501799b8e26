#include "host/fleet.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "host/rehearsal.h"

namespace tau {

Fleet::Fleet(SetContext context, const Paths& paths)
    : context_(std::move(context)),
      socket_root_(paths.runtime_dir + "/plugins"),
      copies_(paths.config_dir + "/plugin-copies"),
      daemon_(context_) {
  // A daemon that was killed leaves its plugins' sockets behind.
  std::error_code ignored;
  std::filesystem::remove_all(socket_root_, ignored);
}

void Fleet::SetEnvironment(Environment environment) { environment_ = std::move(environment); }

Plan Fleet::MakePlan(const FileFilter& reread) {
  const Plan before = plan();
  Plan next = Discover(context_.plugins.config.Get()->host, context_.memory);
  std::erase_if(next, [&](const PluginFile& plugin) { return !reread(plugin.file); });
  context_.workers.RunAll(next.size(), [&](size_t i) { Prepare(next[i], copies_); });
  for (const PluginFile& plugin : before) {
    if (!reread(plugin.file)) next.push_back(plugin);
  }
  std::ranges::sort(next, {}, &PluginFile::file);
  return next;
}

absl::Status Fleet::TryAlone(const PluginFile& old, const PluginFile& plugin) {
  std::unique_lock lock(mu_);
  trial_ = {.file = plugin.file};
  const Examiner examiner{context_.plugins, context_.workers, *this, trial_.stop.get_token()};
  lock.unlock();
  const Workplace home{HomeDir(environment_), environment_};
  std::string name;
  if (Rehearsal former(examiner, old, home); former.Identify().ok()) {
    name = former.extension().identity().plugin;
  }
  Rehearsal rehearsal(examiner, plugin, home);
  TAU_RETURN_IF_ERROR(rehearsal.Identify());
  // Another name has yet to be won. One that must stop first may find its port or lock taken.
  if (rehearsal.extension().identity().plugin != name || plugin.settings.stop_first) return {};
  rehearsal.ShowState(context_.plugins.state);
  absl::Status status = rehearsal.Initialize();
  // One that has only ever run in sessions may refuse to start outside a project.
  const bool stays_in_sessions = old.settings.per_session && plugin.settings.per_session;
  return stays_in_sessions && absl::IsFailedPrecondition(status) ? absl::OkStatus() : status;
}

// A supervisor keeps its old process when a new one fails. That does not cover a plugin that has a
// process per session, and may have none now, nor one that moves to another scope.
void Fleet::KeepWorkingVersions(Plan& next, LoadReport& report) {
  const Plan before = plan();
  for (PluginFile& plugin : next) {
    const auto old = std::ranges::find(before, plugin.file, &PluginFile::file);
    if (old == before.end() || !old->executable || !old->problem.ok()) continue;
    const bool moves = plugin.settings.per_session != old->settings.per_session;
    if (!plugin.executable || !plugin.problem.ok()) {
      plugin.settings.per_session = old->settings.per_session;
      continue;
    }
    const bool rebuilt = old->executable->path != plugin.executable->path;
    if (!moves && !(plugin.settings.per_session && rebuilt)) continue;
    const absl::Status tried = TryAlone(*old, plugin);
    if (tried.ok()) continue;
    report.Fail(plugin.file,
                absl::StrCat(plugin.path, " did not load, and the old version keeps serving: ",
                             tried.message()));
    plugin.executable = old->executable;
    plugin.settings.sha256 = old->settings.sha256;
    plugin.settings.per_session = old->settings.per_session;
  }
}

LoadReport Fleet::Load(const FileFilter& reread, const FileFilter& replace) {
  LoadReport report;
  Plan next = MakePlan(reread);
  KeepWorkingVersions(next, report);
  {
    const std::scoped_lock lock(mu_);
    plan_ = next;
  }
  report.Add(daemon_.Load({.plugins = FilesOfScope(next, false),
                           .placement = {.cwd = HomeDir(environment_),
                                         .environment = environment_,
                                         .socket_root = socket_root_},
                           .replace = replace,
                           .reloading = std::exchange(loaded_, true),
                           .moved = HasScope(next, true)}));
  for (const PluginFile& plugin : FilesOfScope(next, true)) {
    if (!plugin.settings.enabled || plugin.problem.ok() || !replace(plugin.file)) continue;
    report.Fail(plugin.file, absl::StrCat(plugin.path, " cannot load: ", plugin.problem.message()));
  }

  const auto sessions = Sessions();
  std::atomic<int> failures = 0;
  context_.workers.RunAll(sessions.size(), [&](size_t i) {
    if (!sessions[i]->Load([this] { return plan(); }, replace)) ++failures;
    sessions[i]->own().DropMoved();
  });
  if (failures > 0) {
    report.Fail("", absl::StrCat("A plugin did not load in ", failures.load(),
                                 " of the open sessions. `tauctl logs` has the reason."));
  }
  daemon_.DropMoved();
  copies_.Prune();
  context_.plugins.services.PluginsChanged("");
  return report;
}

std::unique_ptr<SessionPlugins> Fleet::OpenSession(const std::string& session_id,
                                                   const Workplace& workplace,
                                                   std::stop_token stop) {
  const auto session = std::make_shared<SessionSet>(
      context_, daemon_, workplace,
      Placement{workplace.cwd, workplace.environment, session_id, socket_root_});
  {
    const std::scoped_lock lock(mu_);
    std::erase_if(sessions_, [](const auto& weak) { return weak.expired(); });
    sessions_.push_back(session);
  }
  if (const TaskGroup::Ticket ticket = context_.plugins.tasks->Enter()) {
    const std::stop_callback give_up(stop, [&] { session->own().Close(); });
    session->Load([this] { return plan(); }, [](const std::string&) { return false; });
  }
  return HandOver(session);
}

void Fleet::InterruptStart(const std::string& file) {
  for (const auto& member : Everyone()) {
    if (member->file() == file) member->InterruptStart();
  }
  std::unique_lock lock(mu_);
  Trial trial = trial_;
  lock.unlock();
  if (trial.file == file) trial.stop.request_stop();
}

Plan Fleet::plan() const {
  const std::scoped_lock lock(mu_);
  return plan_;
}

std::vector<std::shared_ptr<SessionSet>> Fleet::Sessions() const {
  std::vector<std::shared_ptr<SessionSet>> sessions;
  const std::scoped_lock lock(mu_);
  for (const auto& weak : sessions_) {
    if (auto session = weak.lock()) sessions.push_back(std::move(session));
  }
  return sessions;
}

PluginSet::Members Fleet::Everyone() const {
  PluginSet::Members everyone = daemon_.members();
  for (const auto& session : Sessions()) {
    const PluginSet::Members own = session->own().members();
    everyone.insert(everyone.end(), own.begin(), own.end());
  }
  return everyone;
}

std::vector<api::Plugin> Fleet::Describe() const {
  std::vector<api::Plugin> plugins;
  for (const auto& member : daemon_.members()) plugins.push_back(member->status().Describe());
  for (const PluginFile& plugin : FilesOfScope(plan(), true)) {
    PluginStatus status{.phase = PluginPhase::kDisabled,
                        .plugin = plugin,
                        .record = context_.memory.Of(plugin.file)};
    if (plugin.settings.enabled) {
      status.phase = plugin.problem.ok() ? PluginPhase::kReady : PluginPhase::kFailed;
      status.error = std::string(plugin.problem.message());
    }
    plugins.push_back(status.Describe());
  }
  std::ranges::sort(plugins, {}, &api::Plugin::file);
  return plugins;
}

}  // namespace tau
