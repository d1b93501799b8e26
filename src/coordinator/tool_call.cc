#include "coordinator/tool_call.h"

#include <algorithm>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "coordinator/arguments.h"
#include "coordinator/tool_hooks.h"

namespace tau {
namespace {

constexpr size_t kMaxDetailsBytes = size_t{1} << 20;
constexpr size_t kMaxRenderingBytes = size_t{1} << 20;
constexpr size_t kToolNamesBytes = 2000;

wire::RunToolResponse NoResult(string_view why) {
  wire::RunToolResponse result;
  result.set_content(std::string(why));
  result.set_is_error(true);
  result.set_no_result(true);
  return result;
}

// One call, from its start to its message.
class ToolCallRun {
 public:
  ToolCallRun(const Step& step, const api::ToolCall& call)
      : step_(step), place_(step.toolset->Find(call.name())) {
    call_ = {.id = call.id(), .name = call.name(), .arguments = call.arguments()};
    message_.set_role("tool");
    message_.set_tool_call_id(call.id());
    message_.set_tool_name(place_ ? tool().name() : call.name());
    if (place_) call_.name = entry().declared_name;
  }

  api::Message Run() && {
    auto arguments = CanonicalArguments(call_.arguments);
    if (arguments.ok()) call_.arguments = *arguments;
    Announce(arguments.ok());

    wire::RunToolResponse result = Attempt(arguments.status());
    result.set_content(CutResult(result.content()));
    if (!step_.dispatcher.cancelled()) Review(result);
    if (result.details_json().size() > kMaxDetailsBytes) result.clear_details_json();
    // A result that a cancel kept from any hook may hold what that hook would have taken out.
    if (step_.dispatcher.cancelled()) {
      result = NoResult(ran_ ? "Cancelled by the user while it ran. It may have taken effect."
                             : "Cancelled by the user before it ran.");
    }
    step_.dispatcher.Post("tool_execution_end",
                          [&](auto& event) { call_.FillResultEvent(result, took_, event); });
    return Finish(result);
  }

 private:
  const api::Tool& tool() const { return step_.toolset->tools()[*place_]; }
  const Toolset::Entry& entry() const { return step_.toolset->entries()[*place_]; }

  // A reload that renames a plugin's file or changes its scope gives its name to another entry.
  std::shared_ptr<Plugin> Owner() const {
    const std::shared_ptr<Plugin>& planned = step_.dispatcher.plugins()[entry().plugin_index];
    const PluginList current = step_.dispatcher.Current();
    if (std::ranges::count(current, planned) > 0) return planned;
    const auto successor = std::ranges::find_if(
        current, [&](const auto& plugin) { return plugin->info()->name == tool().plugin(); });
    return successor == current.end() ? planned : *successor;
  }

  void Announce(bool drawable) {
    api::Event event;
    api::RunningTool& running = *event.mutable_tool_started();
    running.set_call_id(call_.id);
    running.set_name(message_.tool_name());
    running.set_arguments(call_.arguments);
    step_.conversation.feed().Publish(event);
    step_.dispatcher.Post("tool_execution_start", [&](auto& e) { call_.FillCallEvent(e); });
    if (!drawable || !place_ || !entry().extras.renders_call()) return;

    *running.mutable_rendering() = *message_.mutable_call_rendering() =
        Draw(step_.dispatcher, *Owner(), RenderRequest(wire::RenderRequest::KIND_TOOL_CALL));
    step_.conversation.feed().Publish(std::move(event));
  }

  wire::RunToolResponse Attempt(const absl::Status& arguments) {
    TraceStep trace;
    const std::string original = call_.arguments;
    wire::RunToolResponse result;
    if (std::string refusal = Refusal(arguments); !refusal.empty()) {
      trace.step.set_note(absl::StrCat("did not run: ", Abbreviate(refusal, 500)));
      trace.start = trace.end = absl::Now();
      result = NoResult(refusal);
    } else {
      trace.start = absl::Now();
      result = Execute();
      trace.end = absl::Now();
      took_ = trace.end - trace.start;
      ran_ = true;
    }
    trace.step.set_event("tool");
    trace.step.set_subject(call_.name);
    trace.step.set_call_id(call_.id);
    if (place_) trace.step.set_plugin(tool().plugin());
    trace.step.set_verdict(result.is_error() ? "error" : "ok");
    trace.AddChange("arguments", original, call_.arguments);
    step_.trace.Add(std::move(trace));
    return result;
  }

  // Why the tool must not run; empty when it may.
  std::string Refusal(const absl::Status& arguments) {
    if (!place_) {
      const std::string names = absl::StrJoin(
          step_.toolset->tools(), ", ", [](std::string* out, const auto& t) { *out += t.name(); });
      return absl::StrCat("There is no tool named ", Abbreviate(call_.name, 100),
                          ". The tools are: ", Abbreviate(names, kToolNamesBytes), ".");
    }
    if (!arguments.ok()) {
      return absl::StrCat("The tool did not run: ", arguments.message(),
                          ". Call it again with one complete JSON object.");
    }
    if (auto block = JudgeCall(step_, call_)) {
      *message_.mutable_block() = *block;
      return absl::StrCat("Tool call blocked: ", block->reason());
    }
    if (step_.dispatcher.cancelled()) return "cancelled";
    const absl::Status fits =
        step_.dependencies.check_arguments(tool().input_schema(), call_.arguments);
    return fits.ok() ? ""
                     : absl::StrCat("The tool did not run: the arguments do not fit the schema of ",
                                    tool().name(), ": ", fits.message());
  }

  wire::RunToolResponse Execute() {
    if (entry().builtin != nullptr) {
      const auto on_output = [&](string_view text) {
        api::ToolProgress progress;
        progress.set_call_id(call_.id);
        progress.set_text(std::string(text));
        progress.set_append(true);
        PublishProgress(step_.conversation.feed(), step_.dispatcher, std::move(progress), "");
      };
      return entry().builtin->run(
          call_.arguments, {step_.workplace, step_.dispatcher.plugins(), step_.stop, on_output});
    }
    wire::RunToolRequest request;
    request.set_tool_name(call_.name);
    request.set_arguments(call_.arguments);
    request.set_call_id(call_.id);
    auto result = Owner()->RunTool(request, step_.dispatcher.ContextFor(call_.Label()));
    if (result.ok()) return *std::move(result);
    return NoResult(
        absl::StrCat("plugin ", tool().plugin(), " failed: ", result.status().message()));
  }

  void Review(wire::RunToolResponse& result) {
    const auto block = JudgeResult(step_, call_, took_, result);
    if (!block) return;
    // The reason for a blocked call is our own text, and says more than this would.
    if (message_.has_block()) {
      result = NoResult(absl::StrCat("Tool call blocked: ", message_.block().reason()));
      return;
    }
    *message_.mutable_block() = *block;
    result = NoResult(absl::StrCat(ran_ ? "The tool ran, but its result is withheld: "
                                        : "The tool did not run, and its error is withheld: ",
                                   block->reason()));
  }

  api::Message Finish(const wire::RunToolResponse& result) {
    message_.set_tool_arguments(call_.arguments);
    message_.set_content(result.content());
    message_.set_is_error(result.is_error());
    message_.set_details_json(result.details_json());
    message_.set_duration_ms(static_cast<int>(absl::ToInt64Milliseconds(took_)));
    if (place_ && entry().extras.renders_result() && !result.no_result()) {
      *message_.mutable_rendering() =
          Draw(step_.dispatcher, *Owner(), RenderRequest(wire::RenderRequest::KIND_TOOL_RESULT));
    }
    return std::move(message_);
  }

  wire::RenderRequest RenderRequest(wire::RenderRequest::Kind kind) const {
    wire::RenderRequest request;
    request.set_kind(kind);
    request.set_name(call_.name);
    request.set_call_id(call_.id);
    request.set_arguments(call_.arguments);
    request.set_content(message_.content());
    request.set_is_error(message_.is_error());
    request.set_details_json(message_.details_json());
    return request;
  }

  const Step& step_;
  const std::optional<size_t> place_;
  JudgedCall call_;
  api::Message message_;
  absl::Duration took_;
  bool ran_ = false;
};

// The calls' indices, in lanes that may run side by side.
std::vector<std::vector<int>> Lanes(const Toolset& toolset, const api::Message& reply) {
  std::vector<std::vector<int>> lanes;
  std::vector<int> sequential;
  for (int i = 0; i < reply.tool_calls_size(); ++i) {
    const auto place = toolset.Find(reply.tool_calls(i).name());
    if (place && toolset.entries()[*place].sequential) {
      sequential.push_back(i);
    } else {
      lanes.push_back({i});
    }
  }
  if (!sequential.empty()) lanes.push_back(std::move(sequential));
  return lanes;
}

}  // namespace

api::Message RunToolCall(const Step& step, const api::ToolCall& call) {
  return ToolCallRun(step, call).Run();
}

absl::Status RunToolCalls(const Step& step, const api::Message& reply,
                          const std::function<absl::Status(api::Message)>& commit) {
  const auto lanes = Lanes(*step.toolset, reply);
  std::mutex mu;
  std::vector<std::optional<api::Message>> results(reply.tool_calls_size());
  size_t committed = 0;
  absl::Status status;
  step.dependencies.workers.RunAll(lanes.size(), [&](size_t lane) {
    for (const int i : lanes[lane]) {
      api::Message result = RunToolCall(step, reply.tool_calls(i));
      const std::scoped_lock lock(mu);
      results[i] = std::move(result);
      for (; committed < results.size() && results[committed]; ++committed) {
        status.Update(commit(*std::move(results[committed])));
      }
      if (!status.ok()) return;  // Nothing more runs whose result could not be kept.
    }
  });
  return status;
}

void PublishProgress(Feed& feed, const Dispatcher& dispatcher, api::ToolProgress progress,
                     const std::string& details_json) {
  dispatcher.Post("tool_execution_update", [&](wire::HandleEventRequest& event) {
    const auto tool = feed.FindRunningTool(progress.call_id()).value_or(api::RunningTool());
    JudgedCall{progress.call_id(), tool.name(), tool.arguments()}.FillCallEvent(event);
    event.mutable_detail()->set_text(progress.text());
    event.mutable_detail()->set_details_json(details_json);
  });
  feed.Emit([&](api::Event& event) { *event.mutable_tool_progress() = std::move(progress); });
}

wire::Rendering Draw(const Dispatcher& dispatcher, Plugin& plugin,
                     const wire::RenderRequest& request) {
  auto response = plugin.Render(request, dispatcher.ContextFor(request.name()));
  if (!response.ok() || response->ByteSizeLong() > kMaxRenderingBytes) return {};
  return std::move(*response->mutable_rendering());
}

}  // namespace tau
