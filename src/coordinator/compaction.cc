#include "coordinator/compaction.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "coordinator/model_call.h"

namespace tau {
namespace {

// A piece fills about half of the model's window, and stays far below what Go plugins accept.
constexpr size_t kPieceBytesPerWindowToken = 2;
constexpr size_t kMaxPieceBytes = size_t{512} << 10;
constexpr size_t kMinPieceBytes = size_t{1} << 10;

constexpr char kInstructions[] =
    "You write a summary that will replace part of a conversation between a user and an agent. "
    "Keep the user's goals and constraints, the decisions made, the files and commands that "
    "matter, "
    "what is done and what is left. Keep names and paths exact. Write only the summary.";
constexpr char kSummaryHeading[] = "Summary of the earlier conversation:\n\n";

int64_t TokensOf(const Context& context) {
  int64_t tokens = 0;
  for (const auto& item : context) tokens += EstimateTokens(item->message());
  return tokens;
}

// The index of the first message that stays as it is. It is never a tool result, whose call would
// go.
size_t ChooseCut(const Context& context, int64_t budget, bool manual) {
  size_t cut = context.size();
  int64_t kept = 0;
  for (size_t i = context.size(); i-- > 0;) {
    const api::Message& message = context[i]->message();
    kept += EstimateTokens(message);
    const bool unanswered = i + 1 == context.size() && message.role() == "user";
    if (kept > budget && !unanswered) break;
    if (message.role() == "user" || (!manual && message.role() == "assistant")) cut = i;
  }
  return cut;
}

std::string AsText(const Context& context, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    const api::Message& message = context[i]->message();
    absl::StrAppend(&text, "[", message.role(), "]\n", message.content(), "\n");
    for (const api::ToolCall& call : message.tool_calls()) {
      absl::StrAppend(&text, "[call] ", call.name(), " ", call.arguments(), "\n");
    }
  }
  return text;
}

// Pieces end at a line's end where they can, so that a hook that searches one sees whole lines.
string_view NextPiece(string_view text, size_t max_bytes) {
  const string_view piece = Utf8Prefix(text, max_bytes);
  const size_t line_end = piece.rfind('\n');
  const bool whole_lines =
      piece.size() < text.size() && line_end != string_view::npos && line_end > max_bytes / 2;
  return whole_lines ? piece.substr(0, line_end + 1) : piece;
}

// Folds `text` into a summary, piece by piece. The message carries the usage of all the calls.
absl::StatusOr<api::Message> Summarise(const Step& step, Model& model, string_view text,
                                       const std::string& focus) {
  const size_t window = model.info().context_window;
  size_t piece_bytes = std::clamp(window > 0 ? window * kPieceBytesPerWindowToken : kMaxPieceBytes,
                                  kMinPieceBytes, kMaxPieceBytes);
  const std::string instructions =
      absl::StrCat(kInstructions, focus.empty() ? "" : "\nThe user asks you to focus on: ", focus);
  api::Message summary;
  api::Usage& usage = *summary.mutable_usage();
  while (!text.empty()) {
    const string_view piece = NextPiece(text, piece_bytes);
    api::Message prompt;
    prompt.set_role("user");
    prompt.set_content(absl::StrCat(summary.content().empty() ? "" : kSummaryHeading,
                                    summary.content(), "\n\nThe conversation to summarise:\n\n",
                                    piece));
    Context context;
    AddTo(context, std::move(prompt));
    auto reply = CallModel(step, {model, instructions, std::move(context), false});
    if (absl::IsOutOfRange(reply.status()) && piece.size() > kMinPieceBytes) {
      piece_bytes = piece.size() / 2;
      continue;
    }
    if (!reply.ok()) return reply;
    if (reply->content().empty()) return absl::UnknownError("the model wrote no summary");
    summary.set_content(reply->content());
    usage.set_prompt_tokens(usage.prompt_tokens() + reply->usage().prompt_tokens());
    usage.set_completion_tokens(usage.completion_tokens() + reply->usage().completion_tokens());
    usage.set_cached_tokens(usage.cached_tokens() + reply->usage().cached_tokens());
    text.remove_prefix(piece.size());
  }
  summary.set_role("user");
  summary.set_content(kSummaryHeading + summary.content());
  return summary;
}

FillEvent EventFor(const api::Compaction& compaction) {
  return [&compaction](wire::HandleEventRequest& event) {
    wire::CompactionPayload& payload = *event.mutable_payload()->mutable_compaction();
    payload.set_direction(compaction.finished() ? "after" : "before");
    payload.set_message_count_before(compaction.messages_before());
    payload.set_message_count_after(compaction.messages_after());
    event.mutable_detail()->set_reason(compaction.reason());
  };
}

absl::Status AskPermission(const Step& step, const api::Compaction& compaction) {
  absl::Status status;
  for (HookReply& reply : step.dispatcher.AskAll("compaction_before", EventFor(compaction))) {
    step.trace.Add(std::move(reply.trace));
    if (!reply.response().suppress_default()) continue;
    status.Update(absl::AbortedError(
        absl::StrCat("Not compacted: plugin ", reply.plugin->name, " suppressed it.")));
  }
  return status;
}

// Adds a summary that stands for the messages of `context` before `cut`.
absl::Status Replace(const Step& step, Model& model, const Context& context, size_t cut,
                     const std::string& focus) {
  std::shared_ptr<Model> other;
  if (const std::string name = step.dependencies.settings().compact_model; !name.empty()) {
    TAU_ASSIGN_OR_RETURN(other, step.dependencies.models.Choose("", name, step.workplace.cwd,
                                                                step.workplace.environment));
  }
  Model& writer = other ? *other : model;
  TAU_ASSIGN_OR_RETURN(api::Message summary, Summarise(step, writer, AsText(context, cut), focus));

  const Context history = step.conversation.History();
  const auto first_kept =
      cut < context.size() ? std::ranges::find(history, context[cut]) : history.end();
  summary.set_summarizes(static_cast<int>(first_kept - history.begin()));
  const double cost = writer.Cost(summary.usage());
  TAU_RETURN_IF_ERROR(step.conversation.Append(std::move(summary), false, cost).status());
  const int64_t tokens = TokensOf(ActiveContext(step.conversation.History()));
  step.conversation.UpdateInfo(
      [&](auto& info) { info.set_context_tokens(static_cast<int>(tokens)); });
  return step.conversation.SaveInfo();
}

}  // namespace

bool NeedsCompaction(const Step& step, const Model& model) {
  const AgentSettings settings = step.dependencies.settings();
  const int window = model.info().context_window;
  return settings.auto_compact && window > 0 &&
         step.conversation.info().context_tokens() > settings.compact_threshold * window;
}

absl::StatusOr<std::string> Compact(const Step& step, Model& model, const std::string& reason,
                                    const std::string& focus) {
  const Context context = ActiveContext(step.conversation.History());
  int64_t budget = TokensOf(context) / 2;
  if (const int window = model.info().context_window; window > 0) {
    budget = std::min(budget,
                      static_cast<int64_t>(step.dependencies.settings().compact_target * window));
  }
  const size_t cut = ChooseCut(context, budget, reason == "manual");
  if (cut == 0 || (cut == 1 && context.front()->message().summarizes() > 0)) {
    return absl::NotFoundError("There is nothing to compact.");
  }

  api::Compaction compaction;
  compaction.set_reason(reason);
  compaction.set_messages_before(static_cast<int>(context.size()));
  compaction.set_messages_after(static_cast<int>(context.size() - cut + 1));
  TAU_RETURN_IF_ERROR(AskPermission(step, compaction));

  Feed& feed = step.conversation.feed();
  feed.Emit([&](api::Event& event) { *event.mutable_compaction() = compaction; });
  const absl::Status status = Replace(step, model, context, cut, focus);
  compaction.set_finished(true);
  if (!status.ok()) compaction.set_messages_after(compaction.messages_before());
  feed.Emit([&](api::Event& event) { *event.mutable_compaction() = compaction; });
  step.dispatcher.Post("compaction_after", EventFor(compaction));
  TAU_RETURN_IF_ERROR(status);
  return absl::StrCat("Compacted ", compaction.messages_before(), " messages to ",
                      compaction.messages_after(), ". The full history stays in the store.");
}

}  // namespace tau
