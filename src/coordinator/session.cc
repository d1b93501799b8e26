#include "coordinator/session.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/either_stop.h"
#include "base/ids.h"
#include "coordinator/commands.h"
#include "coordinator/compaction.h"
#include "coordinator/tool_call.h"
#include "coordinator/turn.h"

namespace tau {
namespace {

constexpr size_t kMaxPromptBytes = size_t{16} << 20;

absl::Status CheckPrompt(const std::string& text) {
  if (absl::StripAsciiWhitespace(text).empty())
    return absl::InvalidArgumentError("the prompt is empty");
  if (text.size() <= kMaxPromptBytes) return absl::OkStatus();
  return absl::InvalidArgumentError("the prompt is over 16 MiB; save it as a file, and name that");
}

Inbox::Placement PlacementOf(wire::Delivery delivery) {
  return delivery == wire::DELIVERY_STEER ? Inbox::Placement::kSteer : Inbox::Placement::kFollowUp;
}

}  // namespace

Session::Session(std::unique_ptr<Agent> agent,
                 std::function<void(const std::shared_ptr<Session>&)> on_idle)
    : agent_(std::move(agent)), on_idle_(std::move(on_idle)) {}

void Session::Touch() {
  static std::atomic<int64_t> clock;
  last_active_ = ++clock;
}

void Session::SetPhase(Phase phase) {
  const std::scoped_lock lock(mu_);
  phase_ = phase;
  phase_changed_.notify_all();
}

EventPtr Session::SessionEvent(string_view name, const std::string& reason) {
  const api::SessionInfo info = agent_->conversation().info();
  wire::HandleEventRequest event;
  event.set_event(std::string(name));
  event.set_session_id(id());
  wire::SessionEventPayload& payload = *event.mutable_payload()->mutable_session();
  payload.set_session_id(id());
  payload.set_model_id(info.model());
  payload.set_provider(info.provider());
  event.mutable_detail()->set_reason(reason);
  return EncodedEvent::From(std::move(event));
}

void Session::Open(const std::string& reason) {
  const std::stop_token stop = lifetime_.get_token();
  for (api::Notice& notice : agent_->dependencies().standing_notices())
    agent_->Show(std::move(notice));
  agent_->StartPlugins(stop);
  SetPhase(Phase::kGreeting);
  for (const api::Plugin& plugin : agent_->DescribePlugins()) {
    if (plugin.state() != "failed") continue;
    const string_view cause = string_view(plugin.error()).substr(0, plugin.error().find('\n'));
    agent_->Show(Warning(absl::StrCat("Plugin ", plugin.file(), " is not running: ", cause,
                                      " (see `tauctl plugins`)")));
  }

  agent_->Refresh();
  TraceRecorder unused;
  const Step step = agent_->BeginStep(unused, stop);
  const EventPtr start = SessionEvent("session_start", reason);
  // A plugin with `agent` may add tools and commands as it hears of the session, so the first
  // prompt waits for it.
  PluginList awaited;
  for (const auto& plugin : step.dispatcher.Listeners("session_start")) {
    if (plugin->info()->Has("agent")) {
      awaited.push_back(plugin);
    } else {
      plugin->Post(start);
    }
  }
  step.dispatcher.Ask(awaited, start, "session_start");
  SetPhase(Phase::kOpen);
}

absl::Status Session::WaitUntilOpen(std::stop_token stop) {
  std::unique_lock lock(mu_);
  if (!phase_changed_.wait(lock, stop, [&] { return phase_ >= Phase::kOpen; })) {
    return absl::CancelledError("cancelled");
  }
  if (!lifetime_.stop_requested()) return absl::OkStatus();
  return absl::FailedPreconditionError("the session has closed; resume it first");
}

EventPtr Session::Greeting(bool farewell) {
  if (const std::scoped_lock lock(mu_); phase_ == Phase::kStarting || phase_ == Phase::kClosed) {
    return nullptr;
  }
  return SessionEvent(farewell ? "session_shutdown" : "session_start", "reload");
}

void Session::Abandon() {
  inbox_.TryClose(true);
  Interrupt();  // What was queued stays in the store.
  lifetime_.request_stop();
}

void Session::Close(const std::string& reason) {
  lifetime_.request_stop();
  WaitUntilOpen({}).IgnoreError();
  SetPhase(Phase::kClosed);
  const EventPtr shutdown = SessionEvent("session_shutdown", reason);
  for (const auto& plugin : agent_->Plugins()) plugin->Post(shutdown);
  agent_->StopPlugins();
  feed().EndAll();
}

absl::StatusOr<bool> Session::Submit(std::string text, wire::Delivery delivery,
                                     std::stop_token stop) {
  TAU_RETURN_IF_ERROR(CheckPrompt(text));
  Prompt prompt{.text = std::move(text)};
  const char* behavior = delivery == wire::DELIVERY_STEER ? "steer" : "follow_up";
  const EitherStop either(stop, lifetime_.get_token());
  TAU_ASSIGN_OR_RETURN(const bool wanted,
                       RunInputHook(*agent_, prompt, busy() ? behavior : "", either.token()));
  if (!wanted) return false;
  TAU_RETURN_IF_ERROR(CheckPrompt(prompt.text));
  // A command that nobody declared may still have meant something to that hook.
  if (const auto line = ParseCommandLine(prompt.text)) {
    return absl::NotFoundError(
        absl::StrCat("there is no command /", Abbreviate(line->name, 100), "; /help lists them"));
  }

  TAU_ASSIGN_OR_RETURN(const bool claimed, ClaimOrQueue(prompt, PlacementOf(delivery)));
  if (!claimed) {
    PublishQueue(*agent_, inbox_);
    return true;
  }
  SetRunning(true);
  const auto turn = std::make_shared<Turn>(*agent_, inbox_, std::move(prompt));
  const absl::Status begun = turn->Begin();
  RunOnWorker([turn, begun] {
    if (begun.ok()) turn->Run();
  });
  TAU_RETURN_IF_ERROR(begun);
  return true;
}

absl::StatusOr<bool> Session::ClaimOrQueue(Prompt& prompt, Inbox::Placement placement) {
  if (inbox_.TryClaim()) return true;
  TAU_ASSIGN_OR_RETURN(prompt.id, agent_->conversation().SaveQueued(prompt.text));
  absl::StatusOr<bool> claimed = inbox_.ClaimOrAdd(prompt, placement);
  if (!claimed.ok()) agent_->conversation().DropQueued(prompt.id);
  return claimed;
}

absl::Status Session::SendFromPlugin(const wire::SendMessageRequest& request) {
  TAU_RETURN_IF_ERROR(CheckPrompt(request.text()));
  const bool idle = !busy();
  Prompt prompt{.text = request.text(),
                .custom_type = request.custom_type(),
                .details_json = request.details_json(),
                .from_plugin = true,
                .needs_input_hook = idle};
  if (idle && request.hold()) return inbox_.Add(std::move(prompt), Inbox::Placement::kWithNextTurn);
  TAU_RETURN_IF_ERROR(inbox_.Add(
      std::move(prompt), idle ? Inbox::Placement::kFollowUp : PlacementOf(request.delivery())));
  if (!idle) PublishQueue(*agent_, inbox_);
  StartIfWaiting();
  return absl::OkStatus();
}

void Session::StartIfWaiting() {
  if (!inbox_.HasNextTurn(HasClient()) || !inbox_.TryClaim()) return;
  SetRunning(true);
  RunOnWorker([this] { WaitUntilOpen({}).IgnoreError(); });
}

void Session::AudienceChanged() {
  agent_->mirror().Sync(agent_->NewDispatcher());
  StartIfWaiting();
}

void Session::SetRunning(bool running) {
  agent_->conversation().UpdateInfo([&](api::SessionInfo& info) { info.set_running(running); });
}

void Session::RunOnWorker(std::function<void()> first) {
  agent_->dependencies().workers.Run([this, self = shared_from_this(), first = std::move(first)] {
    first();
    while (!TryGoIdle()) {
      if (auto prompt = inbox_.TakeNextTurn(HasClient())) RunQueued(*std::move(prompt));
    }
  });
}

bool Session::TryGoIdle() {
  const auto on_release = [&] {
    SetRunning(false);
    feed().Emit([](api::Event& event) { event.mutable_idle(); });
  };
  if (!inbox_.TryRelease(HasClient(), on_release)) return false;
  agent_->mirror().Sync(agent_->NewDispatcher());
  on_idle_(shared_from_this());
  return true;
}

void Session::RunQueued(Prompt prompt) {
  const absl::Status status = [&]() -> absl::Status {
    if (prompt.needs_input_hook) {
      TAU_ASSIGN_OR_RETURN(const bool wanted, RunInputHook(*agent_, prompt, "", inbox_.stop()));
      if (!wanted) return absl::OkStatus();
    } else {
      PublishQueue(*agent_, inbox_);
    }
    Turn turn(*agent_, inbox_, std::move(prompt));
    TAU_RETURN_IF_ERROR(turn.Begin());
    turn.Run();
    return absl::OkStatus();
  }();
  if (status.ok() || absl::IsCancelled(status)) return;
  agent_->Notify(Warning(absl::StrCat("A queued message was not sent: ", status.message())));
}

std::vector<Prompt> Session::Interrupt() {
  agent_->conversation().UpdateLive([](Conversation::Live& live) { live.cancelling = true; });
  std::vector<Prompt> dropped = inbox_.Cancel();
  if (!dropped.empty()) PublishQueue(*agent_, inbox_);
  return dropped;
}

void Session::Cancel() {
  for (const Prompt& prompt : Interrupt()) agent_->conversation().DropQueued(prompt.id);
}

absl::StatusOr<api::Message> Session::CallTool(const std::string& tool, std::string arguments,
                                               std::stop_token stop) {
  const EitherStop either(stop, lifetime_.get_token());
  TraceRecorder trace;
  const Step step = agent_->BeginStep(trace, either.token());
  if (!step.toolset->Find(tool)) {
    for (const api::Notice& notice : step.toolset->notices()) agent_->NotifyOnce(notice);
    return absl::NotFoundError(
        absl::StrCat("there is no tool named ", tool, "; `tauctl tools` lists them"));
  }
  api::ToolCall call;
  call.set_id(NewCallId());
  call.set_name(tool);
  call.set_arguments(std::move(arguments));
  api::Message result = RunToolCall(step, call);
  feed().Emit([&](api::Event& event) { *event.mutable_message() = result; });
  // In a stored session, it would take the place of a turn's trace.
  if (agent_->conversation().ephemeral()) agent_->SaveTrace(trace);
  return result;
}

absl::StatusOr<std::string> Session::CompactNow(const std::string& focus, std::stop_token stop) {
  TAU_ASSIGN_OR_RETURN(const auto model, agent_->CurrentModel());
  if (!inbox_.TryClaim()) {
    return absl::FailedPreconditionError("a turn is running; compact when it has ended");
  }
  SetRunning(true);
  const EitherStop either(stop, inbox_.stop());
  TraceRecorder unused;
  auto outcome = Compact(agent_->BeginStep(unused, either.token()), *model, "manual", focus);
  // Before the reply, so that the caller's next request does not find the session busy.
  if (!TryGoIdle()) RunOnWorker([] {});
  if (absl::IsNotFound(outcome.status())) return std::string(outcome.status().message());
  // A request that the provider refuses is not the client's mistake.
  if (absl::IsInvalidArgument(outcome.status()))
    return absl::UnknownError(outcome.status().message());
  return outcome;
}

}  // namespace tau
