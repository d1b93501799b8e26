#include "coordinator/turn.h"

#include <algorithm>
#include <mutex>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/json.h"
#include "coordinator/chat_json.h"
#include "coordinator/compaction.h"
#include "coordinator/model_call.h"
#include "coordinator/tool_call.h"

namespace tau {
namespace {

void DrawCustomMessage(const Dispatcher& dispatcher, api::Message& message) {
  for (const auto& plugin : dispatcher.plugins()) {
    const auto info = plugin->info();
    if (std::ranges::count(info->description.message_renderers(), message.custom_type()) == 0)
      continue;
    wire::RenderRequest request;
    request.set_kind(wire::RenderRequest::KIND_MESSAGE);
    request.set_name(message.custom_type());
    request.set_content(message.content());
    request.set_details_json(message.details_json());
    *message.mutable_rendering() = Draw(dispatcher, *plugin, request);
    return;
  }
}

// What one plugin made of a prompt.
struct InputStep {
  TraceStep trace;
  std::string before;
  std::string after;
};

// A hook may have taken a secret out, so of the prompt's versions only the last is kept.
void TraceInput(std::vector<InputStep> steps, const Prompt& prompt, bool keep_all) {
  const auto kept = [&](const std::string& text) { return keep_all || text == prompt.text; };
  for (auto& [trace, before, after] : steps) {
    if (after != before) {
      trace.AddChange("input", kept(before) ? before : kNotStored,
                      kept(after) ? after : kNotStored);
    }
    trace.event = nullptr;
    if (kept(before) && before.size() <= kMaxPayloadBytes) {
      trace.step.set_payload_json(DumpJson({{"text", before}}));
    }
    prompt.trace->Add(std::move(trace));
  }
}

void PostStepEvent(const Step& step, string_view event, int number) {
  step.dispatcher.Post(event, [&](auto& request) { request.mutable_detail()->set_step(number); });
}

}  // namespace

absl::StatusOr<bool> RunInputHook(Agent& agent, Prompt& prompt, string_view behavior,
                                  std::stop_token stop) {
  const Dispatcher dispatcher = agent.NewDispatcher(std::move(stop));
  std::vector<InputStep> steps;
  for (PluginList chain; dispatcher.Reaches("input", chain, steps.size());) {
    const EventPtr event = dispatcher.Encode("input", [&](wire::HandleEventRequest& request) {
      wire::EventDetail& detail = *request.mutable_detail();
      detail.set_text(prompt.text);
      detail.set_source(prompt.from_plugin ? "extension" : "interactive");
      detail.set_streaming_behavior(std::string(behavior));
    });
    HookReply reply = dispatcher.AskOne(chain[steps.size()], event, "input");
    if (dispatcher.cancelled()) return absl::CancelledError("cancelled");
    if (reply.failure) {
      return absl::FailedPreconditionError(
          absl::StrCat("The prompt was not sent: ", reply.failure->reason()));
    }
    if (reply.full.input_handled()) {
      if (reply.full.input_message().empty()) return false;
      api::Notice notice = Info(reply.full.input_message());
      notice.set_source(reply.plugin->name);
      notice.set_diagnostic(false);
      agent.Show(std::move(notice));
      return false;
    }
    const std::string before = prompt.text;
    if (reply.full.has_input_text()) prompt.text = reply.full.input_text();
    steps.push_back({std::move(reply.trace), before, prompt.text});
  }
  TraceInput(std::move(steps), prompt, agent.dependencies().settings().trace_redacted_text);
  return !absl::StripAsciiWhitespace(prompt.text).empty();
}

void PublishQueue(Agent& agent, const Inbox& inbox) {
  // One at a time, so that the last to be published is the latest.
  static std::mutex mu;
  const std::scoped_lock lock(mu);
  const api::Queue queue = inbox.Describe();
  agent.feed().Emit([&](api::Event& event) { *event.mutable_queue() = queue; });
  agent.NewDispatcher().Post("queue_update", [&](wire::HandleEventRequest& event) {
    *event.mutable_detail()->mutable_steering() = queue.steering();
    *event.mutable_detail()->mutable_follow_up() = queue.follow_up();
  });
}

Turn::Turn(Agent& agent, Inbox& inbox, Prompt prompt)
    : agent_(agent),
      inbox_(inbox),
      prompt_(std::move(prompt)),
      trace_(prompt_.trace),
      stop_(inbox.stop()) {}

absl::Status Turn::Begin() {
  agent_.conversation().UpdateLive([](Conversation::Live& live) {
    live.cancelling = false;
    live.last_error.clear();
  });
  for (Prompt& held : inbox_.TakeHeld()) TAU_RETURN_IF_ERROR(StorePrompt(std::move(held)));
  return StorePrompt(std::move(prompt_));
}

absl::Status Turn::StorePrompt(Prompt prompt) {
  api::Message message;
  message.set_id(std::move(prompt.id));
  message.set_role("user");
  message.set_content(std::move(prompt.text));
  message.set_custom_type(std::move(prompt.custom_type));
  message.set_details_json(std::move(prompt.details_json));
  if (!message.custom_type().empty()) DrawCustomMessage(agent_.NewDispatcher(stop_), message);
  TAU_ASSIGN_OR_RETURN(MessagePtr stored,
                       agent_.conversation().Append(std::move(message), number_ == 0));
  number_ = stored->turn();
  unannounced_.push_back(std::move(stored));
  return absl::OkStatus();
}

void Turn::Run() {
  agent_.Refresh();
  PostTurnEvent(agent_.BeginStep(*trace_, stop_).dispatcher, "start");
  End(RunSteps());
}

absl::Status Turn::RunSteps() {
  const int max_steps = agent_.dependencies().settings().max_steps;
  bool called_tools = true;
  for (int number = 1; !stop_.stop_requested(); ++number) {
    std::vector<Prompt> steering = inbox_.TakeSteering();
    if (!called_tools && steering.empty()) return absl::OkStatus();
    if (!steering.empty()) PublishQueue(agent_, inbox_);
    for (Prompt& prompt : steering) TAU_RETURN_IF_ERROR(StorePrompt(std::move(prompt)));
    if (number > max_steps) {
      return absl::ResourceExhaustedError(
          absl::StrCat("The turn reached its limit of ", max_steps, " steps. Send another prompt ",
                       "to go on, or raise host.max_steps in config.yaml."));
    }
    TAU_ASSIGN_OR_RETURN(const auto model, agent_.CurrentModel());
    for (const std::string& text : model->info().notices) agent_.NotifyOnce(Info(text));
    TAU_ASSIGN_OR_RETURN(called_tools, RunStep(*model, number));
  }
  return absl::CancelledError("cancelled");
}

absl::StatusOr<bool> Turn::RunStep(Model& model, int number) {
  const Step step = agent_.BeginStep(*trace_, stop_);
  for (const api::Notice& notice : step.toolset->notices()) agent_.NotifyOnce(notice);
  PostStepEvent(step, "step_start", number);
  for (const MessagePtr& message : std::exchange(unannounced_, {})) Announce(step, *message);

  TAU_ASSIGN_OR_RETURN(api::Message answer, Reply(step, model));
  const double cost = model.Cost(answer.usage());
  TAU_ASSIGN_OR_RETURN(const MessagePtr reply, Commit(step, std::move(answer), cost));
  if (reply->finish_reason() == "length") {
    agent_.Notify(Warning("The reply was cut off at the model's limit on output (max_tokens)."));
  }
  TAU_RETURN_IF_ERROR(RunToolCalls(
      step, *reply, [&](api::Message result) { return Commit(step, std::move(result)).status(); }));
  PostStepEvent(step, "step_end", number);
  return !reply->tool_calls().empty();
}

absl::StatusOr<api::Message> Turn::Reply(const Step& step, Model& model) {
  if (may_compact_ && NeedsCompaction(step, model)) {
    const absl::Status status = Compact(step, model, "threshold", "").status();
    const bool nothing_yet = absl::IsNotFound(status);
    // Trying again at each step would repeat the same refusal, or the same cost.
    may_compact_ = status.ok() || nothing_yet;
    if (!may_compact_ && !stop_.stop_requested()) agent_.Notify(Warning(status.message()));
  }
  const auto call = [&] {
    return CallModel(step, {model, step.conversation.live().system_prompt,
                            ActiveContext(step.conversation.History())});
  };
  auto reply = call();
  if (!absl::IsOutOfRange(reply.status()) || !step.dependencies.settings().auto_compact)
    return reply;
  if (const absl::Status status = Compact(step, model, "overflow", "").status(); !status.ok()) {
    const string_view why = absl::IsNotFound(status)
                                ? "Compacting cannot help: the prompt is too long by itself."
                                : status.message();
    return absl::OutOfRangeError(absl::StrCat(reply.status().message(), "\n", why));
  }
  return call();
}

absl::StatusOr<MessagePtr> Turn::Commit(const Step& step, api::Message message, double cost) {
  TAU_ASSIGN_OR_RETURN(MessagePtr stored,
                       step.conversation.Append(std::move(message), false, cost));
  agent_.mirror().Sync(step.dispatcher);
  Announce(step, *stored);
  return stored;
}

void Turn::Announce(const Step& step, const api::Message& message) {
  const auto fill = [&](wire::HandleEventRequest& event) {
    event.mutable_detail()->set_role(message.role());
    event.mutable_detail()->set_message_json(EncodeTranscriptMessage(message));
  };
  // A reply's start was told before it streamed.
  if (message.role() != "assistant") step.dispatcher.Post("message_start", fill);
  step.dispatcher.Post("message_end", fill);
}

void Turn::PostTurnEvent(const Dispatcher& dispatcher, const std::string& direction) const {
  dispatcher.Post("turn_" + direction, [&](wire::HandleEventRequest& event) {
    wire::TurnPayload& payload = *event.mutable_payload()->mutable_turn();
    payload.set_direction(direction);
    payload.set_turn_number(number_);
  });
}

void Turn::End(const absl::Status& status) {
  api::TurnEnded ended;
  ended.set_turn(number_);
  ended.set_cancelled(!status.ok() && stop_.stop_requested());
  const Dispatcher dispatcher = agent_.NewDispatcher();
  if (absl::IsAborted(status)) {
    agent_.Notify(Info(status.message()));  // A plugin chose to suppress the call.
  } else if (!status.ok() && !ended.cancelled()) {
    ended.set_error(ValidUtf8(status.message()));
    LogNotice(Warning(absl::StrCat("A turn failed: ", ended.error())));
    agent_.conversation().UpdateLive([&](auto& live) { live.last_error = ended.error(); });
    dispatcher.Post("error", [&](auto& event) { event.mutable_detail()->set_text(ended.error()); });
  }
  PostTurnEvent(dispatcher, "end");
  agent_.SaveTrace(*trace_);
  agent_.feed().Emit([&](api::Event& event) { *event.mutable_turn_ended() = std::move(ended); });
}

}  // namespace tau
