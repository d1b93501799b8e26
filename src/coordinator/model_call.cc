#include "coordinator/model_call.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "coordinator/chat_json.h"
#include "coordinator/merge.h"

namespace tau {
namespace {

// The last plugin after `index` whose reply `overrides`, if any.
template <typename Predicate>
const PluginInfo* OverriddenBy(const std::vector<HookReply>& replies, size_t index,
                               Predicate overrides) {
  for (size_t later = replies.size() - 1; later > index; --later) {
    if (overrides(replies[later].response())) return replies[later].plugin.get();
  }
  return nullptr;
}

void TraceEdits(std::vector<HookReply>& replies, size_t index, const Context& context,
                const std::string& model) {
  TraceStep& trace = replies[index].trace;
  const wire::EventResponse& edit = replies[index].response();
  const auto add = [&](string_view field, string_view before, string_view after,
                       const PluginInfo* winner) {
    if (winner == nullptr) return trace.AddChange(field, before, after);
    trace.AddRefusal(field, after, absl::StrCat("overridden by ", winner->name));
  };
  for (const int removed : edit.remove_message_indices()) {
    if (removed >= 0 && std::cmp_less(removed, context.size())) {
      trace.AddChange("message", context[removed]->chat_json(), "");
    } else {
      trace.AddRefusal("message", absl::StrCat("remove ", removed), "ignored: out of range");
    }
  }
  for (const std::string& json : edit.inject_messages()) trace.AddChange("message", "", json);
  if (!edit.inject_system_prompt().empty()) {
    trace.AddChange("system_prompt", "", edit.inject_system_prompt());
  }
  for (const auto& header : edit.add_headers()) {
    // A header's value may be a credential, so only its name is kept.
    add("header", "", header.first, OverriddenBy(replies, index, [&](const auto& later) {
          return std::ranges::any_of(later.add_headers(), [&](const auto& other) {
            return absl::EqualsIgnoreCase(other.first, header.first);
          });
        }));
  }
  if (!edit.modified_model_id().empty()) {
    add("model", model, edit.modified_model_id(),
        OverriddenBy(replies, index,
                     [](const auto& later) { return !later.modified_model_id().empty(); }));
  }
}

// Runs one of the two hooks, and applies the merged reply to `context` and `request`.
absl::Status EditRequest(const Step& step, string_view event, const FillEvent& fill,
                         Context& context, ModelRequest& request) {
  std::vector<HookReply> replies = step.dispatcher.AskAll(event, fill);
  std::vector<wire::EventResponse> responses;
  absl::Status status;
  for (size_t i = 0; i < replies.size(); ++i) {
    HookReply& reply = replies[i];
    TraceEdits(replies, i, context, request.model);
    step.trace.Add(std::move(reply.trace));
    if (reply.failure) {
      status.Update(absl::FailedPreconditionError(
          absl::StrCat("The model was not called: ", reply.failure->reason())));
    } else if (reply.response().suppress_default()) {
      status.Update(absl::AbortedError(absl::StrCat("The model was not called: plugin ",
                                                    reply.plugin->name, " suppressed it.")));
    }
    responses.push_back(std::move(*reply.full.mutable_response()));
  }
  if (step.dispatcher.cancelled()) return absl::CancelledError("cancelled");
  TAU_RETURN_IF_ERROR(status);

  const wire::EventResponse edit = MergeResponses(responses);
  context = EditContext(context, edit);
  if (!edit.inject_system_prompt().empty()) {
    absl::StrAppend(&request.system_prompt, "\n", edit.inject_system_prompt());
  }
  request.added_headers.insert(edit.add_headers().begin(), edit.add_headers().end());
  if (!edit.modified_model_id().empty()) request.model = edit.modified_model_id();
  return absl::OkStatus();
}

void AddMessages(const Context& context, google::protobuf::RepeatedPtrField<std::string>& out) {
  out.Reserve(static_cast<int>(context.size()));
  for (const auto& item : context) *out.Add() = item->chat_json();
}

absl::StatusOr<ModelRequest> PrepareRequest(const Step& step, ModelCall& call) {
  const ModelInfo& model = call.model.info();
  ModelRequest request{.model = model.id, .system_prompt = std::move(call.system_prompt)};
  request.tools = call.in_conversation ? std::shared_ptr<const std::vector<api::Tool>>(
                                             step.toolset, &step.toolset->tools())
                                       : std::make_shared<const std::vector<api::Tool>>();
  Context context = PairToolResults(call.context);

  const auto fill_context = [&](wire::HandleEventRequest& event) {
    AddMessages(context, *event.mutable_payload()->mutable_context()->mutable_messages());
  };
  TAU_RETURN_IF_ERROR(EditRequest(step, "context", fill_context, context, request));
  const auto fill_call = [&](wire::HandleEventRequest& event) {
    wire::BeforeLLMCallPayload& payload = *event.mutable_payload()->mutable_before_llm_call();
    payload.set_model_id(model.id);
    AddMessages(context, *payload.mutable_messages());
    payload.mutable_headers()->insert(model.public_headers.begin(), model.public_headers.end());
    payload.set_parameters(EncodeChatParameters(model));
  };
  TAU_RETURN_IF_ERROR(EditRequest(step, "before_llm_call", fill_call, context, request));
  request.messages = MessagesOf(context);
  return request;
}

// Passes one kind of streamed text on to the plugins that want it.
class DeltaRelay {
 public:
  DeltaRelay(const Step& step, string_view event)
      : session_id_(step.conversation.id()),
        event_(event),
        listeners_(step.dispatcher.Listeners(event)) {}

  void Add(string_view text) {
    for (const auto& plugin : listeners_) plugin->PostDelta(session_id_, event_, text, first_);
    first_ = false;
  }
  void Restart() { first_ = true; }

 private:
  const std::string& session_id_;
  const string_view event_;
  const PluginList listeners_;
  bool first_ = true;
};

absl::StatusOr<api::Message> Complete(const Step& step, const ModelCall& call,
                                      const ModelRequest& request) {
  Feed& feed = step.conversation.feed();
  DeltaRelay text(step, "message_delta");
  DeltaRelay thinking(step, "thinking_delta");
  ModelListener listener;
  listener.on_text = [&](string_view delta) {
    if (!call.in_conversation) return;
    feed.Emit([&](api::Event& event) { event.mutable_delta()->set_text(std::string(delta)); });
    text.Add(delta);
  };
  listener.on_reasoning = [&](string_view delta) {
    if (!call.in_conversation) return;
    feed.Emit([&](api::Event& event) { event.mutable_delta()->set_reasoning(std::string(delta)); });
    thinking.Add(delta);
  };
  listener.on_retry = [&](const api::Retry& retry) {
    text.Restart();
    thinking.Restart();
    feed.Emit([&](api::Event& event) { *event.mutable_retry() = retry; });
    step.dispatcher.Post("retry", [&](wire::HandleEventRequest& event) {
      wire::EventDetail& detail = *event.mutable_detail();
      detail.set_attempt(retry.attempt());
      detail.set_max_attempts(retry.max_attempts());
      detail.set_delay_seconds(retry.delay_seconds());
      detail.set_text(retry.reason());
    });
  };
  auto reply = call.model.Complete(request, listener, step.stop);
  if (reply.ok() || !step.dispatcher.cancelled() || feed.PendingText().empty()) return reply;

  api::Message partial;
  partial.set_role("assistant");
  partial.set_content(feed.PendingText());
  partial.set_provider(call.model.info().provider);
  partial.set_model(request.model);
  partial.set_finish_reason("cancelled");
  return partial;
}

}  // namespace

absl::StatusOr<api::Message> CallModel(const Step& step, ModelCall call) {
  TAU_ASSIGN_OR_RETURN(const ModelRequest request, PrepareRequest(step, call));
  if (call.in_conversation) {
    step.dispatcher.Post("message_start",
                         [](auto& event) { event.mutable_detail()->set_role("assistant"); });
  }
  TraceStep trace;
  auto reply = Complete(step, call, request);
  trace.end = absl::Now();
  trace.step.set_event("model_call");
  trace.step.set_subject(request.model);
  trace.step.set_verdict(reply.ok() ? "ok" : "error");
  trace.step.set_note(reply.ok() ? reply->finish_reason() : ValidUtf8(reply.status().message()));
  step.trace.Add(std::move(trace));
  if (!reply.ok()) return reply;

  step.dependencies.count_reply(*reply);
  step.dispatcher.Post("after_llm_call", [&](wire::HandleEventRequest& event) {
    wire::AfterLLMCallPayload& payload = *event.mutable_payload()->mutable_after_llm_call();
    payload.set_model_id(request.model);
    payload.set_finish_reason(reply->finish_reason());
    payload.set_usage(EncodeChatUsage(reply->usage()));
  });
  return reply;
}

}  // namespace tau
