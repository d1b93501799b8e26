#include "coordinator/agent.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "coordinator/system_prompt.h"

namespace tau {
namespace {

constexpr size_t kKeptDiagnostics = 50;
constexpr size_t kRememberedNotices = 5000;

}  // namespace

Agent::Agent(const Dependencies& dependencies, ToolsetCache& toolsets, Workplace workplace,
             api::GetSessionResponse stored, bool ephemeral)
    : dependencies_(dependencies),
      toolsets_(toolsets),
      workplace_(std::move(workplace)),
      conversation_(ephemeral ? nullptr : &dependencies.store, std::move(stored),
                    dependencies.settings().show_reasoning),
      mirror_(conversation_, workplace_.cwd) {}

void Agent::StartPlugins(std::stop_token stop) {
  auto plugins = dependencies_.plugins.OpenSession(conversation_.id(), workplace_, stop);
  const std::scoped_lock lock(plugins_mu_);
  plugins_ = std::move(plugins);
}

void Agent::StopPlugins() {
  std::unique_lock lock(plugins_mu_);
  const std::unique_ptr<SessionPlugins> plugins = std::move(plugins_);
  lock.unlock();  // Plugins may call back as they end.
}

PluginList Agent::Plugins() const {
  const std::scoped_lock lock(plugins_mu_);
  return plugins_ ? plugins_->Current() : PluginList();
}

std::vector<api::Plugin> Agent::DescribePlugins() const {
  const std::scoped_lock lock(plugins_mu_);
  return plugins_ ? plugins_->Describe() : std::vector<api::Plugin>();
}

std::shared_ptr<const Toolset> Agent::ToolsOf(const PluginList& plugins) {
  const std::scoped_lock lock(toolset_mu_);
  return toolset_ = toolsets_.For(plugins, toolset_);
}

absl::StatusOr<std::shared_ptr<Model>> Agent::Choose(const std::string& provider,
                                                     const std::string& model) {
  TAU_ASSIGN_OR_RETURN(auto chosen, dependencies_.models.Choose(provider, model, workplace_.cwd,
                                                                workplace_.environment));
  const ModelInfo& info = chosen->info();
  conversation_.UpdateLive([&](Conversation::Live& live) { live.model = info; });
  conversation_.UpdateInfo([&](api::SessionInfo& session) {
    session.set_provider(ValidUtf8(info.provider));
    session.set_model(ValidUtf8(info.id));
    session.set_context_window(info.context_window);
  });
  return chosen;
}

absl::Status Agent::SetModel(const std::string& provider, const std::string& model) {
  TAU_ASSIGN_OR_RETURN(const auto chosen, Choose(provider, model));
  // A session that only fell back on echo takes a real provider as soon as there is one.
  if (provider.empty() && model.empty() && chosen->info().provider == "echo")
    return absl::OkStatus();
  const std::scoped_lock lock(mu_);
  provider_ = chosen->info().provider;
  model_ = chosen->info().id;
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<Model>> Agent::CurrentModel() {
  std::unique_lock lock(mu_);
  const std::string provider = provider_;
  const std::string model = model_;
  lock.unlock();
  return Choose(provider, model);
}

Dispatcher Agent::NewDispatcher(std::stop_token stop) {
  return {[this] { return Plugins(); }, conversation_.id(),
          [this](api::Notice notice) { Notify(std::move(notice)); }, std::move(stop)};
}

Step Agent::BeginStep(TraceRecorder& trace, std::stop_token stop) {
  Dispatcher dispatcher = NewDispatcher(stop);
  auto toolset = ToolsOf(dispatcher.plugins());
  std::unique_lock lock(mu_);
  std::string prompt = BuildSystemPrompt(*toolset, workplace_.cwd, project_instructions_);
  lock.unlock();
  conversation_.UpdateLive(
      [&](Conversation::Live& live) { live.system_prompt = std::move(prompt); });
  mirror_.Sync(dispatcher);
  return {dependencies_,         workplace_,        conversation_, trace, std::move(stop),
          std::move(dispatcher), std::move(toolset)};
}

void Agent::Refresh() {
  std::string instructions = ReadProjectInstructions(
      workplace_.cwd, [this](api::Notice notice) { NotifyOnce(std::move(notice)); });
  const std::scoped_lock lock(mu_);
  project_instructions_ = std::move(instructions);
  seen_in_turn_.clear();
}

void Agent::SaveTrace(TraceRecorder& trace) {
  const int turn = std::max(1, conversation_.info().turns());
  const absl::Status status = dependencies_.store.SaveTrace(trace.Finish(conversation_.id(), turn));
  if (!status.ok()) LogNotice(Warning(absl::StrCat("A trace was not saved: ", status.message())));
}

bool Agent::IsNew(std::set<std::string>& seen, const api::Notice& notice) {
  const std::scoped_lock lock(mu_);
  if (seen.size() >= kRememberedNotices) seen.clear();
  return seen.insert(notice.text()).second;
}

void Agent::Notify(api::Notice notice) {
  LogNotice(notice);
  if (!notice.source().empty() || IsNew(seen_in_turn_, notice)) Show(std::move(notice));
}

void Agent::NotifyOnce(api::Notice notice) {
  if (IsNew(seen_in_session_, notice)) Show(std::move(notice));
}

void Agent::Show(api::Notice notice) {
  if (notice.diagnostic()) {
    const std::scoped_lock lock(mu_);
    diagnostics_.push_back(notice);
    if (diagnostics_.size() > kKeptDiagnostics) diagnostics_.pop_front();
  }
  feed().Emit([&](api::Event& event) { *event.mutable_notice() = std::move(notice); });
}

std::vector<api::Notice> Agent::Diagnostics() const {
  const std::scoped_lock lock(mu_);
  return {diagnostics_.begin(), diagnostics_.end()};
}

}  // namespace tau
