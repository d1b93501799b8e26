#include "absl/strings/str_cat.h"
#include "model/openai.h"
#include "model/request_parts.h"

namespace tau {
namespace {

Json OpenAiSettings(const ModelConfig& model) {
  Json settings = {{"model", model.id}, {"stream", true}};
  if (model.compat.supports_stream_options) settings["stream_options"]["include_usage"] = true;
  if (model.temperature) settings["temperature"] = *model.temperature;
  if (!model.reasoning_effort.empty()) settings["reasoning_effort"] = model.reasoning_effort;
  const Json extra = OpaqueFields(model.compat.extra_body);
  if (model.max_tokens > 0 && !extra.contains("max_tokens") &&
      !extra.contains("max_completion_tokens")) {
    settings[model.compat.max_tokens_field] = model.max_tokens;
  }
  return settings;
}

// Appends the items of `messages`.
class OpenAiMessages {
 public:
  OpenAiMessages(const std::string& provider, const ModelConfig& model, std::string& out)
      : provider_(provider),
        model_(model),
        out_(out),
        ids_(model.compat.requires_short_call_ids ? CallIds::Rule::kNineCharacters
                                                  : CallIds::Rule::kShort) {}

  void AddText(string_view role, const std::string& content) {
    if (model_.compat.requires_strict_roles && role != "assistant") {
      if (last_role_ == "tool") AddText("assistant", "I have the results.");
      if (!last_role_.empty()) role = "user";
    }
    Open(role);
    AppendQuoted(out_, content);
    out_ += '}';
  }

  void Add(const api::Message& message) {
    if (message.role() == "assistant") {
      AddAssistant(message);
    } else if (message.role() == "tool") {
      Open("tool");
      AppendQuoted(out_, message.content());
      out_ += R"(,"tool_call_id":)";
      AppendQuoted(out_, ids_.ForResult(message.tool_call_id()));
      out_ += '}';
    } else {
      AddText(message.role() == "system" ? "system" : "user", message.content());
    }
  }

 private:
  void Open(string_view role) {
    AppendSeparator(out_);
    absl::StrAppend(&out_, R"({"role":")", role, R"(","content":)");
    last_role_ = role;
  }

  void AddAssistant(const api::Message& message) {
    const bool calls = message.tool_calls_size() > 0;
    // A reply that was cancelled early has nothing that a server would accept.
    if (!calls && message.content().empty()) return;
    const Compat& compat = model_.compat;
    const bool own = message.provider() == provider_ && message.model() == model_.id;
    Open("assistant");
    if (message.content().empty() && !compat.requires_assistant_content_for_tool_calls) {
      out_ += "null";
    } else {
      AppendQuoted(out_, message.content());
    }
    const Json opaque = own ? OpaqueFields(message.opaque_json()) : Json();
    const bool sent_so = opaque.contains(kReasoningContent);
    if (compat.requires_reasoning_content_on_assistant_messages ||
        (calls && compat.requires_reasoning_content_for_tool_calls.value_or(sent_so))) {
      absl::StrAppend(&out_, ",\"", kReasoningContent, "\":");
      AppendQuoted(out_, message.reasoning());
    }
    AddOpaque(opaque);
    if (calls) {
      out_ += R"(,"tool_calls":[)";
      for (const api::ToolCall& call : message.tool_calls()) {
        AddCall(call, message.provider() == provider_);
      }
      out_ += ']';
    }
    out_ += '}';
  }

  void AddCall(const api::ToolCall& call, bool own) {
    AppendSeparator(out_);
    out_ += R"({"type":"function","id":)";
    AppendQuoted(out_, ids_.ForCall(call.id(), own));
    out_ += R"(,"function":{"name":)";
    AppendQuoted(out_, call.name());
    out_ += R"(,"arguments":)";
    AppendQuoted(out_, ArgumentsAsObject(call));
    out_ += '}';
    if (own) AddOpaque(OpaqueFields(call.opaque_json()));
    out_ += '}';
  }

  void AddOpaque(const Json& opaque) {
    for (const char* key : {"extra_content", "reasoning_details"}) {
      if (opaque.contains(key)) absl::StrAppend(&out_, ",\"", key, "\":", DumpJson(opaque[key]));
    }
  }

  const std::string& provider_;
  const ModelConfig& model_;
  std::string& out_;
  CallIds ids_;
  string_view last_role_;
};

}  // namespace

std::string EncodeOpenAiRequest(const ModelRequest& request, const std::string& provider,
                                const ModelConfig& model) {
  std::string out = OpenRequest(OpenAiSettings(model), model.compat);
  AppendSeparator(out);
  out += R"("messages":[)";
  OpenAiMessages messages(provider, model, out);
  if (!request.system_prompt.empty()) messages.AddText("system", request.system_prompt);
  for (const MessagePtr& message : request.messages) messages.Add(*message);
  out += ']';
  if (request.tools != nullptr && !request.tools->empty()) {
    out += R"(,"tools":[)";
    for (const api::Tool& tool : *request.tools) {
      AppendSeparator(out);
      out += R"({"type":"function","function":)";
      AppendTool(out, tool, "parameters");
      out += '}';
    }
    out += ']';
  }
  out += '}';
  return out;
}

}  // namespace tau
