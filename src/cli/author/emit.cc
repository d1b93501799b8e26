#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/author/author.h"
#include "cli/batch_session.h"
#include "cli/present.h"
#include "cli/session_flags.h"

namespace tau::cli {
namespace {

struct EmitOptions {
  std::string plugin;
  std::string event;
  std::string payload;
  bool replay = false;
  std::string traced_session;
  int turn = 0;
  int step = 0;
  SessionFlags session;
};

// The payload of the step that was asked for, else of the event's last delivery to the plugin, else
// of its last delivery to any.
absl::StatusOr<std::string> TracedPayload(const Context& context, const EmitOptions& options) {
  api::GetTraceRequest request;
  request.set_session_id(options.traced_session);
  request.set_turn(options.turn);
  TAU_ASSIGN_OR_RETURN(const api::Trace trace, context.Call(rpc::kGetTrace, request));
  const auto is_own = [&](const api::Trace::Step& step) {
    return step.plugin() == options.plugin || step.file() == options.plugin;
  };
  const api::Trace::Step* chosen = nullptr;
  for (int i = 0; i < trace.steps_size(); ++i) {
    const api::Trace::Step& step = trace.steps(i);
    if (step.event() != options.event || (options.step != 0 && options.step != i + 1)) continue;
    if (chosen == nullptr || is_own(step) || !is_own(*chosen)) chosen = &step;
  }
  if (chosen == nullptr) {
    return absl::NotFoundError(absl::StrCat("turn ", trace.turn(), " has no ", options.event,
                                            " event", options.step != 0 ? " at that step" : "",
                                            ". `tauctl trace` lists its steps."));
  }
  if (chosen->payload_json().empty()) {
    return absl::NotFoundError(
        "that event's payload was not kept: it was too large, or held text that a plugin "
        "redacted. Give a payload as JSON instead.");
  }
  return chosen->payload_json();
}

void PrintEmitReply(const Context& context, const EmitOptions& options,
                    const api::EmitEventResponse& reply) {
  const Json answer = ParseJson(reply.reply_json()).value_or(Json::object());
  if (context.json) {
    Json json = ToJson(reply);
    json.erase("reply_json");
    json["reply"] = answer;
    return context.out.PrintJson(json);
  }
  context.out.PrintJson(answer);
  context.err.Print(absl::StrCat(options.plugin, " answered in ",
                                 FormatElapsed(absl::Milliseconds(reply.duration_ms())), "."));
  if (reply.ignored_fields().empty()) return;
  const std::string ignored = absl::StrJoin(reply.ignored_fields(), ", ");
  context.err.Print(NoticeLines(
      MakeNotice("warn", absl::StrCat(options.event, " ignores ", ignored)), context.err.width()));
}

absl::Status EmitToPlugin(const Context& context, const EmitOptions& options) {
  api::EmitEventRequest request;
  request.set_plugin(options.plugin);
  request.set_event(options.event);
  if (options.replay || options.turn != 0 || options.step != 0 || !options.traced_session.empty()) {
    if (!options.payload.empty()) {
      return absl::InvalidArgumentError("give either a payload or a trace to replay, not both");
    }
    TAU_ASSIGN_OR_RETURN(*request.mutable_payload_json(), TracedPayload(context, options));
  } else {
    request.set_payload_json(ArgumentOrStdin(options.payload));
  }
  TAU_ASSIGN_OR_RETURN(api::AttachRequest attach, options.session.ToRequest(context, true));
  return BatchSession::Run(context, std::move(attach), EventPrinter::Mode::kAside,
                           [&](BatchSession& session) {
                             const auto reply = session.Call(rpc::kEmitEvent, request);
                             if (reply.ok()) PrintEmitReply(context, options, *reply);
                             return reply.status();
                           });
}

}  // namespace

void AddEmitCommand(Command plugin) {
  Command emit = plugin.Add("emit", "Send one event to one plugin, and print its reply");
  auto& options = emit.Keep<EmitOptions>();
  emit.Argument("PLUGIN", options.plugin, "The plugin's name; `python` for the extensions")
      .Argument("EVENT", options.event, "Such as before_tool_exec")
      .OptionalArgument("JSON", options.payload,
                        "The payload; - reads it from standard input. Default: a sample")
      .Flag("--replay", options.replay, "Take the payload from the last turn's trace")
      .Option("-s,--session", "ID", options.traced_session, "Replay from this session's trace")
      .Option("--turn", "N", options.turn, "Replay from this turn")
      .Option("--step", "N", options.step, "Replay this step, as `tauctl trace` numbers them");
  options.session.AddExtensionFlags(emit);
  emit.Footer(R"(Examples:
  tauctl plugin emit guard before_tool_exec '{"tool_name": "shell", "arguments": "{}"}'
  tauctl plugin emit guard before_tool_exec --replay)")
      .Run([&](const Context& context) { return EmitToPlugin(context, options); });
}

}  // namespace tau::cli
