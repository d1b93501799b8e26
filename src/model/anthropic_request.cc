#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "model/anthropic.h"
#include "model/request_parts.h"

namespace tau {
namespace {

// The API has no default.
constexpr int kDefaultMaxTokens = 16'000;
constexpr int kLeastThinkingBudget = 1024;
constexpr char kCacheMark[] = R"(,"cache_control":{"type":"ephemeral"})";

// Claude models from 4.6 on take an effort, and those from 4.7 on refuse a budget.
bool ThinksAdaptively(const ModelConfig& model) {
  const std::string& format = model.compat.thinking_format;
  if (format == "adaptive" || format == "budget") return format == "adaptive";
  constexpr std::array kOlder = {"claude-3", "-4-0", "-4-1", "-4-5", "-4-2025"};
  return absl::StrContains(model.id, "claude") &&
         std::ranges::none_of(kOlder, [&](auto part) { return absl::StrContains(model.id, part); });
}

int ThinkingBudget(const std::string& effort) {
  if (effort == "minimal") return kLeastThinkingBudget;
  if (effort == "low") return 2048;
  return effort == "medium" ? 8192 : 16'000;
}

Json AnthropicSettings(const ModelConfig& model) {
  Json settings = {{"model", model.id},
                   {"stream", true},
                   {"max_tokens", model.max_tokens > 0 ? model.max_tokens : kDefaultMaxTokens}};
  const std::string& effort = model.reasoning_effort;
  if (effort.empty() || effort == "none") {
    // It cannot be set beside thinking.
    if (model.temperature) settings["temperature"] = *model.temperature;
  } else if (ThinksAdaptively(model)) {
    settings["thinking"] = {{"type", "adaptive"}, {"display", "summarized"}};
    settings["output_config"]["effort"] = effort == "minimal" ? "low" : effort;
  } else {
    // The budget is part of max_tokens, and must leave room for the answer.
    int budget = ThinkingBudget(effort);
    if (model.max_tokens > 0) {
      budget = std::min(budget, model.max_tokens / 2);
    } else {
      settings["max_tokens"] = kDefaultMaxTokens + budget;
    }
    if (budget >= kLeastThinkingBudget) {
      settings["thinking"] = {{"type", "enabled"}, {"budget_tokens", budget}};
    }
  }
  return settings;
}

// Appends the items of `messages`, which the API wants as turns that alternate, made of blocks.
class AnthropicTurns {
 public:
  AnthropicTurns(const std::string& provider, const std::string& model, std::string& out)
      : provider_(provider), model_(model), out_(out) {}

  // With `cache`, the request up to here is cached.
  void Add(const api::Message& message, bool cache) {
    if (message.role() == "assistant") {
      AddAssistant(message);
      return;
    }
    const size_t before = out_.size();
    if (message.role() == "tool") {
      AddResult(message);
    } else if (message.role() == "system") {
      // In the system prompt it would lose its place, and spoil the cache for all that follows.
      AddText("user", absl::StrCat("<system>\n", message.content(), "\n</system>"));
    } else {
      AddText("user", message.content());
    }
    if (cache && out_.size() > before) out_.insert(out_.size() - 1, kCacheMark);
  }

  void Close() {
    // A last turn of the assistant's would be taken as the start of the reply, or refused.
    if (role_ != "user") AddText("user", "Continue.");
    out_ += "]}";
  }

 private:
  void OpenBlock(string_view role) {
    if (role_.empty() && role != "user") AddText("user", "Continue.");
    if (role != role_) {
      absl::StrAppend(&out_, role_.empty() ? "" : "]},", R"({"role":")", role, R"(","content":[)");
      role_ = role;
    }
    AppendSeparator(out_);
  }

  void AddText(string_view role, const std::string& text) {
    if (absl::StripAsciiWhitespace(text).empty()) return;  // The API refuses a blank block.
    OpenBlock(role);
    out_ += R"({"type":"text","text":)";
    AppendQuoted(out_, text);
    out_ += '}';
  }

  void AddResult(const api::Message& message) {
    OpenBlock("user");
    out_ += R"({"type":"tool_result","tool_use_id":)";
    AppendQuoted(out_, ids_.ForResult(message.tool_call_id()));
    out_ += R"(,"content":)";
    // An error may not be empty.
    AppendQuoted(out_,
                 message.is_error() && message.content().empty() ? "failed" : message.content());
    out_ += message.is_error() ? R"(,"is_error":true})" : "}";
  }

  void AddCall(const api::ToolCall& call) {
    OpenBlock("assistant");
    out_ += R"({"type":"tool_use","id":)";
    AppendQuoted(out_, ids_.ForCall(call.id(), /*own=*/false));
    out_ += R"(,"name":)";
    AppendQuoted(out_, call.name().empty() ? "unnamed" : call.name());
    absl::StrAppend(&out_, R"(,"input":)", ArgumentsAsObject(call), "}");
  }

  void AddAssistant(const api::Message& message) {
    const bool own = message.provider() == provider_ && message.model() == model_;
    const Json opaque = own ? OpaqueFields(message.opaque_json()) : Json();
    string_view text = message.content();
    auto call = message.tool_calls().begin();
    for (const Json& block : Member(opaque, "blocks")) {
      if (const Json& bytes = Member(block, "bytes"); bytes.is_number_unsigned()) {
        const string_view part = Utf8Prefix(text, bytes.get<size_t>());
        AddText("assistant", std::string(part));
        text.remove_prefix(part.size());
      } else if (Member(block, "type") != "tool_use") {
        OpenBlock("assistant");
        out_ += DumpJson(block);
      } else if (call != message.tool_calls().end()) {
        AddCall(*call++);
      }
    }
    AddText("assistant", std::string(text));
    while (call != message.tool_calls().end()) AddCall(*call++);
  }

  const std::string& provider_;
  const std::string& model_;
  std::string& out_;
  CallIds ids_{CallIds::Rule::kPlain};
  string_view role_;
};

}  // namespace

std::string EncodeAnthropicRequest(const ModelRequest& request, const std::string& provider,
                                   const ModelConfig& model) {
  const bool caching = model.compat.supports_prompt_caching;
  std::string out = OpenRequest(AnthropicSettings(model), model.compat);
  if (request.tools != nullptr && !request.tools->empty()) {
    AppendSeparator(out);
    out += R"("tools":[)";
    for (const api::Tool& tool : *request.tools) {
      AppendSeparator(out);
      AppendTool(out, tool, "input_schema");
    }
    if (caching) out.insert(out.size() - 1, kCacheMark);
    out += ']';
  }
  if (!absl::StripAsciiWhitespace(request.system_prompt).empty()) {
    AppendSeparator(out);
    out += R"("system":[{"type":"text","text":)";
    AppendQuoted(out, request.system_prompt);
    absl::StrAppend(&out, caching ? kCacheMark : "", "}]");
  }

  // What a hook injected belongs to no turn, and is gone from the next request, so the history
  // before it gets a mark of its own. That makes four at most, which is the API's limit.
  const auto stored = std::find_if(request.messages.rbegin(), request.messages.rend(),
                                   [](const MessagePtr& message) { return message->turn() > 0; });
  const MessagePtr* last_stored = stored == request.messages.rend() ? nullptr : &*stored;
  AppendSeparator(out);
  out += R"("messages":[)";
  AnthropicTurns turns(provider, model.id, out);
  for (const MessagePtr& message : request.messages) {
    turns.Add(*message,
              caching && (&message == last_stored || &message == &request.messages.back()));
  }
  turns.Close();
  out += "]}";
  return out;
}

}  // namespace tau
