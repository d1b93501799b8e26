#include "host/rehearsal.h"

#include <map>
#include <mutex>
#include <utility>

#include "broker/parse.h"

namespace tau {

// Accepts all that a plugin asks, cancels its dialogs, and keeps its notices and its state.
class Rehearsal::StandIn final : public PluginServices, public PluginState {
 public:
  explicit StandIn(std::string cwd) : cwd_(std::move(cwd)) {}

  std::vector<api::Notice> TakeNotices() {
    const std::scoped_lock lock(mu_);
    return std::exchange(notices_, {});
  }

  std::optional<std::string> Get(const std::string& plugin, const std::string& key) override {
    const std::scoped_lock lock(mu_);
    const auto found = state_.find(key);
    if (found != state_.end()) return found->second;
    return stored == nullptr ? std::nullopt : stored->Get(plugin, key);
  }
  absl::Status Set(const std::string&, const std::string& key, const std::string& value) override {
    const std::scoped_lock lock(mu_);
    state_[key] = value;
    return {};
  }

  void Notify(const Caller&, api::Notice notice) override {
    const std::scoped_lock lock(mu_);
    notices_.push_back(std::move(notice));
  }
  wire::AskResponse Ask(const Caller&, const wire::AskRequest&, std::stop_token) override {
    wire::AskResponse answer;
    answer.set_canceled(true);
    return answer;
  }
  absl::StatusOr<wire::SessionContext> GetSession(const Caller&, const std::string&) override {
    wire::SessionContext session;
    session.set_session_id(kSession);
    session.set_cwd(ValidUtf8(cwd_));
    session.set_model("echo");
    session.set_provider("echo");
    return session;
  }

  // clang-format off
  void Announce(api::Notice) override {}
  std::optional<std::string> GetSessionState(const Caller&, const std::string&) override { return {}; }
  std::vector<std::string> GetAvailableModels(const Caller&) override { return {}; }
  absl::Status RenderView(const Caller&, wire::View) override { return {}; }
  void CloseView(const Caller&, const std::string&) override {}
  void ClearUi(const Caller&) override {}
  absl::Status SendMessage(const Caller&, const wire::SendMessageRequest&) override { return {}; }
  absl::Status AppendEntry(const Caller&, const wire::AppendEntryRequest&) override { return {}; }
  absl::Status ReportProgress(const Caller&, const wire::ReportProgressRequest&) override { return {}; }
  absl::Status SetSurface(const Caller&, const wire::SetSurfaceRequest&) override { return {}; }
  absl::Status SetKeyboard(const Caller&, const wire::SetKeyboardRequest&) override { return {}; }
  CallRouter::Events Greeting(const std::string&, bool) override { return {}; }
  void PluginsChanged(const std::string&) override {}
  // clang-format on

  // Only read.
  PluginState* stored = nullptr;

 private:
  const std::string cwd_;
  std::mutex mu_;
  std::vector<api::Notice> notices_;
  std::map<std::string, std::string> state_;
};

Rehearsal::Rehearsal(const Examiner& examiner, const PluginFile& plugin, const Workplace& workplace)
    : stand_in_(std::make_unique<StandIn>(workplace.cwd)),
      context_{*stand_in_,
               *stand_in_,
               examiner.context.config,
               examiner.context.loop,
               examiner.context.rpc,
               std::make_shared<TaskGroup>(examiner.workers)},
      spec_{plugin,
            {.cwd = plugin.settings.per_session ? workplace.cwd : HomeDir(workplace.environment),
             .environment = workplace.environment,
             .session_id = plugin.settings.per_session ? kSession : "",
             .socket_root = examiner.fleet.socket_root()}},
      stop_(examiner.stop, examiner.context.tasks->stop()),
      router_(std::make_shared<CallRouter>(context_, std::make_shared<PluginMetrics>(),
                                           [](const std::string&, string_view) {})) {}

Rehearsal::~Rehearsal() {
  if (extension_) extension_->process().Stop();
  context_.tasks->End();
}

absl::Status Rehearsal::Identify() {
  TAU_ASSIGN_OR_RETURN(extension_, Extension::Identify(context_, spec_, stop_.token()));
  return absl::OkStatus();
}

void Rehearsal::ShowState(PluginState& state) { stand_in_->stored = &state; }

absl::Status Rehearsal::Initialize() {
  if (const absl::Status status = extension_->Initialize(router_, {}, nullptr); !status.ok()) {
    return extension_->process().Abandon(status);
  }
  router_->Serve(extension_, {});
  return absl::OkStatus();
}

absl::StatusOr<wire::HandleEventResponse> Rehearsal::Send(wire::HandleEventRequest event) {
  const auto encoded = EncodedEvent::From(std::move(event));
  const PluginAnswer answer = router_->CallAndWait({CallKind::kHook,
                                                    {kSession, encoded->name, stop_.token()},
                                                    PluginRequest::BodyOf(encoded),
                                                    spec_.plugin.settings.event_timeout});
  return ParseReply<wire::HandleEventResponse>(answer.bytes);
}

std::vector<api::Notice> Rehearsal::TakeNotices() { return stand_in_->TakeNotices(); }

}  // namespace tau
