#include "host/session_set.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include "host/python_host.h"

namespace tau {
namespace {

// For session_shutdown and the events before it.
constexpr std::chrono::seconds kFarewellTime{5};

class SessionHandle final : public SessionPlugins {
 public:
  explicit SessionHandle(std::shared_ptr<SessionSet> set) : set_(std::move(set)) {}

  ~SessionHandle() override {
    const auto deadline = std::chrono::steady_clock::now() + kFarewellTime;
    for (const auto& member : set_->All()) member->router().FinishSession(set_->id(), deadline);
    set_->own().Close();
  }

  PluginList Current() const override { return ListOf(set_->All()); }

  std::vector<api::Plugin> Describe() const override {
    std::vector<api::Plugin> plugins;
    for (const auto& member : set_->All()) plugins.push_back(member->status().Describe());
    return plugins;
  }

 private:
  const std::shared_ptr<SessionSet> set_;
};

}  // namespace

std::vector<PluginFile> FilesOfScope(const Plan& plan, bool per_session) {
  std::vector<PluginFile> files;
  std::ranges::copy_if(plan, std::back_inserter(files), [&](const PluginFile& plugin) {
    return plugin.settings.per_session == per_session;
  });
  return files;
}

FileFilter HasScope(const Plan& plan, bool per_session) {
  return [&plan, per_session](const std::string& file) {
    const auto found = std::ranges::find(plan, file, &PluginFile::file);
    return found != plan.end() && found->settings.per_session == per_session;
  };
}

SessionSet::SessionSet(SetContext context, const PluginSet& daemon, Workplace workplace,
                       Placement placement)
    : context_(std::move(context)),
      daemon_(daemon),
      workplace_(std::move(workplace)),
      placement_(std::move(placement)),
      own_(context_) {}

bool SessionSet::Load(const std::function<Plan()>& latest, const FileFilter& replace) {
  const std::scoped_lock lock(load_mu_);
  const Plan plan = latest();
  PluginSet::Order order{.plugins = FilesOfScope(plan, true),
                         .placement = placement_,
                         .replace = replace,
                         .reloading = std::exchange(loaded_, true),
                         .moved = HasScope(plan, false),
                         .senior = daemon_.members()};
  // A host that is there stays, so that its extensions get their farewell when the last one goes.
  const bool has_python = std::ranges::any_of(
      own_.members(), [](const auto& member) { return member->python() && member->status().Up(); });
  if (has_python || MayHaveExtensions(workplace_)) {
    order.plugins.push_back(PythonHostFile(context_.plugins.config.Get()->host,
                                           context_.memory.Of(kPythonHost), workplace_));
    order.plugins.back().guards = RememberedGuards(context_.memory, workplace_);
  }
  const LoadReport report = own_.Load(order);
  for (const api::Notice& notice : report.notices) {
    context_.plugins.services.Notify({.plugin = notice.source(), .own_session = id()}, notice);
  }
  return !report.failed;
}

PluginSet::Members SessionSet::All() const {
  PluginSet::Members all;
  std::ranges::merge(daemon_.members(), own_.members(), std::back_inserter(all), LoadsBefore);
  return all;
}

std::unique_ptr<SessionPlugins> HandOver(std::shared_ptr<SessionSet> set) {
  return std::make_unique<SessionHandle>(std::move(set));
}

}  // namespace tau
