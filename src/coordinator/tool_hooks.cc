#include "coordinator/tool_hooks.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/duration.h"
#include "coordinator/arguments.h"

namespace tau {
namespace {

constexpr size_t kLabelArgumentBytes = 300;
constexpr size_t kMaxReasonBytes = size_t{4} << 10;
constexpr size_t kCutNoteBytes = 200;

api::Block BlockBy(HookReply& reply, string_view reason, bool failure) {
  api::Block block;
  block.set_plugin(reply.plugin->name);
  block.set_reason(Abbreviate(reason, kMaxReasonBytes));
  block.set_failure(failure);
  reply.trace.step.set_note(block.reason());
  reply.trace.step.set_verdict(failure ? "failed" : "blocked");
  return block;
}

HookReply AskAbout(const Step& step, const std::shared_ptr<Plugin>& plugin, const EventPtr& event,
                   const JudgedCall& call) {
  HookReply reply = step.dispatcher.AskOne(plugin, event, call.Label());
  reply.trace.step.set_subject(call.name);
  reply.trace.step.set_call_id(call.id);
  return reply;
}

std::optional<api::Block> Denial(HookReply& reply) {
  if (reply.failure) return reply.failure;
  const wire::EventResponse& response = reply.response();
  if (!response.block_tool_execution() && !response.suppress_default()) return std::nullopt;
  const std::string unexplained =
      absl::StrCat("plugin ", reply.plugin->name,
                   response.block_tool_execution() ? " denied it" : " suppressed it");
  return BlockBy(reply, response.block_reason().empty() ? unexplained : response.block_reason(),
                 reply.full.block_is_failure());
}

// A rewrite that cannot be used blocks the call: the plugin did not want the old arguments to run.
std::optional<api::Block> Rewrite(HookReply& reply, std::string& arguments) {
  const std::string& asked = reply.response().modified_tool_arguments();
  if (asked.empty()) return std::nullopt;
  auto rewritten = CanonicalArguments(asked);
  if (!rewritten.ok()) {
    return BlockBy(reply,
                   absl::StrCat("plugin ", reply.plugin->name, " failed: after its rewrite, ",
                                rewritten.status().message()),
                   true);
  }
  if (*rewritten != arguments) reply.trace.AddChange("arguments", arguments, *rewritten);
  arguments = *std::move(rewritten);
  return std::nullopt;
}

// Whether the reply changed the result's text.
bool Rewrite(HookReply& reply, wire::RunToolResponse& result) {
  const wire::HandleEventResponse& full = reply.full;
  const std::string& plain = reply.response().modified_tool_result();
  bool changed = false;
  if (full.has_result() || !plain.empty()) {
    std::string text = CutResult(full.has_result() ? full.result() : plain);
    changed = text != result.content();
    result.set_content(std::move(text));
  }
  if (changed || full.has_result_details_json())
    result.set_details_json(full.result_details_json());
  if (full.has_result_is_error() && full.result_is_error() != result.is_error()) {
    result.set_is_error(full.result_is_error());
    reply.trace.AddChange("is_error", result.is_error() ? "false" : "true",
                          result.is_error() ? "true" : "false");
  }
  return changed;
}

}  // namespace

std::string JudgedCall::Label() const {
  return absl::StrCat(name, " ", Abbreviate(arguments, kLabelArgumentBytes));
}

void JudgedCall::FillCallEvent(wire::HandleEventRequest& event) const {
  wire::ToolCallPayload& payload = *event.mutable_payload()->mutable_before_tool_exec();
  payload.set_tool_name(name);
  payload.set_arguments(arguments);
  payload.set_call_id(id);
}

void JudgedCall::FillResultEvent(const wire::RunToolResponse& result, absl::Duration took,
                                 wire::HandleEventRequest& event) const {
  wire::ToolResultPayload& payload = *event.mutable_payload()->mutable_after_tool_exec();
  payload.set_tool_name(name);
  payload.set_arguments(arguments);
  payload.set_call_id(id);
  payload.set_result(result.content());
  payload.set_is_error(result.is_error());
  payload.set_duration(FormatGoDuration(took));
  event.mutable_detail()->set_details_json(result.details_json());
  event.mutable_detail()->set_no_result(result.no_result());
}

std::optional<api::Block> JudgeCall(const Step& step, JudgedCall& call) {
  PluginList listeners;
  if (!step.dispatcher.Reaches("before_tool_exec", listeners, 0)) return std::nullopt;
  const auto encode = [&] {
    return step.dispatcher.Encode("before_tool_exec", [&](auto& e) { call.FillCallEvent(e); });
  };
  EventPtr event = encode();

  // Those before the last plugin to rewrite have passed other arguments than the final ones.
  size_t last_rewriter = 0;
  std::optional<api::Block> block;
  for (size_t i = 0; !block && step.dispatcher.Reaches("before_tool_exec", listeners, i); ++i) {
    HookReply reply = AskAbout(step, listeners[i], event, call);
    const std::string seen = call.arguments;
    block = Denial(reply);
    if (!block) block = Rewrite(reply, call.arguments);
    step.trace.Add(std::move(reply.trace));
    if (call.arguments != seen) {
      last_rewriter = i;
      event = encode();
    }
  }
  for (size_t i = 0; i < last_rewriter && !block; ++i) {
    HookReply reply = AskAbout(step, listeners[i], event, call);
    block = Denial(reply);
    if (reply.trace.step.note().empty())
      reply.trace.step.set_note("asked again, with the final arguments");
    if (const std::string& asked = reply.response().modified_tool_arguments(); !asked.empty()) {
      reply.trace.AddRefusal("arguments", asked, "ignored: only a block counts the second time");
    }
    step.trace.Add(std::move(reply.trace));
  }
  return block;
}

std::optional<api::Block> JudgeResult(const Step& step, const JudgedCall& call, absl::Duration took,
                                      wire::RunToolResponse& result) {
  struct Seen {
    TraceStep trace;
    // Set if the plugin changed the text.
    std::optional<std::pair<std::string, std::string>> change;
  };
  std::vector<Seen> chain;
  std::optional<api::Block> block;
  // Steps from here on saw the result as it is kept.
  size_t first_to_see_final = 0;
  EventPtr event;
  PluginList listeners;
  for (size_t i = 0; step.dispatcher.Reaches("after_tool_exec", listeners, i); ++i) {
    if (!event) {
      event = step.dispatcher.Encode("after_tool_exec",
                                     [&](auto& e) { call.FillResultEvent(result, took, e); });
    }
    HookReply reply = AskAbout(step, listeners[i], event, call);
    block = reply.failure;
    if (reply.response().suppress_default()) {
      block = BlockBy(reply, absl::StrCat("plugin ", reply.plugin->name, " withheld it"), false);
    }
    Seen& seen = chain.emplace_back();
    if (!block && reply.full.ByteSizeLong() > 0) {
      const std::string before = result.content();
      if (Rewrite(reply, result)) {
        seen.change.emplace(before, result.content());
        first_to_see_final = chain.size();
      }
      event = nullptr;
    }
    seen.trace = std::move(reply.trace);
    if (block) break;
  }

  // Any earlier form of the result may hold what a plugin took out of it.
  const bool keep_all = step.dependencies.settings().trace_redacted_text;
  const bool dropped = block || step.dispatcher.cancelled();
  for (size_t i = 0; i < chain.size(); ++i) {
    auto& [trace, change] = chain[i];
    if (change) {
      const bool wrote_final = !dropped && i + 1 == first_to_see_final;
      trace.AddChange("result", keep_all ? change->first : kNotStored,
                      keep_all || wrote_final ? change->second : kNotStored);
    }
    if (!keep_all && (dropped || i < first_to_see_final)) trace.event = nullptr;
    step.trace.Add(std::move(trace));
  }
  return block;
}

std::string CutResult(string_view text) {
  // Repairing never shortens text, so what lies beyond the limit need not be looked at.
  std::string valid = ValidUtf8(Utf8Prefix(text, kMaxResultBytes + 4));
  const size_t lines = std::ranges::count(text, '\n') + (absl::EndsWith(text, "\n") ? 0 : 1);
  if (valid.size() <= kMaxResultBytes && lines <= kMaxResultLines) return valid;

  string_view kept = Utf8Prefix(valid, kMaxResultBytes - kCutNoteBytes);
  size_t line_ends = 0;
  const auto end = std::ranges::find_if(
      kept, [&](char c) { return c == '\n' && ++line_ends == kMaxResultLines - 1; });
  kept = kept.substr(0, end - kept.begin());
  return absl::StrCat(kept, "\n[Cut: the result has ", lines, " lines and ", text.size(),
                      " bytes, and the limit is ", kMaxResultLines, " lines or 50 KiB.]");
}

}  // namespace tau
