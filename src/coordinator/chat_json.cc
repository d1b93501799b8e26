#include "coordinator/chat_json.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/json.h"

namespace tau {
namespace {

template <typename T>
void SetUnlessEmpty(Json& object, const char* key, const T& value) {
  if (value != T{}) object[key] = value;
}

// JSON that a plugin handed over as text. What does not parse is kept as a string.
Json Embedded(const std::string& text) { return ParseJson(text).value_or(text); }

Json UsageJson(const api::Usage& usage) {
  Json json = Json::object();
  SetUnlessEmpty(json, "prompt_tokens", usage.prompt_tokens());
  SetUnlessEmpty(json, "completion_tokens", usage.completion_tokens());
  SetUnlessEmpty(json, "total_tokens", usage.total_tokens());
  SetUnlessEmpty(json, "cached_tokens", usage.cached_tokens());
  SetUnlessEmpty(json, "cache_creation_tokens", usage.cache_creation_tokens());
  return json;
}

Json ParametersJson(const ModelInfo& model) {
  Json json = {{"max_tokens", model.max_tokens}, {"temperature", model.temperature.value_or(0)}};
  SetUnlessEmpty(json, "reasoning_effort", model.reasoning_effort);
  return json;
}

Json ChatMessageJson(const api::Message& message) {
  Json json = {{"role", message.role()}};
  SetUnlessEmpty(json, "id", message.id());
  SetUnlessEmpty(json, "content", message.content());
  SetUnlessEmpty(json, "reasoning_content", message.reasoning());
  SetUnlessEmpty(json, "tool_call_id", message.tool_call_id());
  SetUnlessEmpty(json, "created_at", message.created_at());
  for (const api::ToolCall& call : message.tool_calls()) {
    json["tool_calls"].push_back(
        {{"id", call.id()},
         {"type", "function"},
         {"function", {{"name", call.name()}, {"arguments", call.arguments()}}}});
  }
  return json;
}

Json TranscriptJson(const api::Message& message) {
  Json json = ChatMessageJson(message);
  SetUnlessEmpty(json, "tool_name", message.tool_name());
  SetUnlessEmpty(json, "is_error", message.is_error());
  SetUnlessEmpty(json, "custom_type", message.custom_type());
  SetUnlessEmpty(json, "model", message.model());
  SetUnlessEmpty(json, "provider", message.provider());
  SetUnlessEmpty(json, "finish_reason", message.finish_reason());
  SetUnlessEmpty(json, "summary", message.summarizes() > 0);
  if (!message.details_json().empty()) json["details"] = Embedded(message.details_json());
  if (message.has_usage()) json["usage"] = UsageJson(message.usage());
  return json;
}

const Json& AnyCaseMember(const Json& object, const std::string& key) {
  if (object.is_object()) {
    for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
      if (absl::EqualsIgnoreCase(name, key)) return value;
    }
  }
  return Member(object, key);
}

absl::Status ReadString(const Json& object, const std::string& key, std::string* out) {
  const Json& value = AnyCaseMember(object, key);
  if (value.is_null()) return absl::OkStatus();
  if (!value.is_string()) return absl::InvalidArgumentError(absl::StrCat(key, " is not a string"));
  *out = value.get<std::string>();
  return absl::OkStatus();
}

absl::Status ReadToolCall(const Json& json, api::ToolCall* call) {
  const Json& function = AnyCaseMember(json, "function");
  TAU_RETURN_IF_ERROR(ReadString(json, "id", call->mutable_id()));
  TAU_RETURN_IF_ERROR(ReadString(function, "name", call->mutable_name()));
  TAU_RETURN_IF_ERROR(ReadString(function, "arguments", call->mutable_arguments()));
  if (call->id().empty() || call->name().empty()) {
    return absl::InvalidArgumentError("a tool call lacks its id or its function's name");
  }
  return absl::OkStatus();
}

}  // namespace

std::string EncodeChatMessage(const api::Message& message) {
  return DumpJson(ChatMessageJson(message));
}

absl::StatusOr<api::Message> DecodeChatMessage(string_view json) {
  TAU_ASSIGN_OR_RETURN(const Json object, ParseJson(json));
  api::Message message;
  TAU_RETURN_IF_ERROR(ReadString(object, "id", message.mutable_id()));
  TAU_RETURN_IF_ERROR(ReadString(object, "role", message.mutable_role()));
  TAU_RETURN_IF_ERROR(ReadString(object, "content", message.mutable_content()));
  TAU_RETURN_IF_ERROR(ReadString(object, "reasoning_content", message.mutable_reasoning()));
  TAU_RETURN_IF_ERROR(ReadString(object, "tool_call_id", message.mutable_tool_call_id()));
  for (const Json& call : AnyCaseMember(object, "tool_calls")) {
    TAU_RETURN_IF_ERROR(ReadToolCall(call, message.add_tool_calls()));
  }
  const std::string& role = message.role();
  if (role != "system" && role != "user" && role != "assistant" && role != "tool") {
    return absl::InvalidArgumentError("its role must be system, user, assistant or tool");
  }
  if (role != "assistant") message.clear_tool_calls();
  return message;
}

std::string EncodeTranscriptMessage(const api::Message& message) {
  return DumpJson(TranscriptJson(message));
}

std::string EncodeChatUsage(const api::Usage& usage) { return DumpJson(UsageJson(usage)); }

std::string EncodeChatParameters(const ModelInfo& model) { return DumpJson(ParametersJson(model)); }

std::string EncodeChatSessionState(const ChatSessionState& state) {
  Json json = {{"session_id", state.session.id()},
               {"model", {{"id", state.model.id}, {"url", state.model.url}}},
               {"system_prompt", state.system_prompt},
               {"parameters", ParametersJson(state.model)},
               {"status", state.status},
               {"messages", Json::array()},
               {"last_usage", Json::object()},
               {"created_at", state.session.created_at()},
               {"updated_at", state.session.updated_at()}};
  SetUnlessEmpty(json, "provider", state.model.provider);
  SetUnlessEmpty(json["model"], "context_window", state.model.context_window);
  SetUnlessEmpty(json, "pending_assistant", state.pending_assistant);
  SetUnlessEmpty(json, "last_error", state.last_error);
  for (const MessagePtr& message : state.messages) {
    json["messages"].push_back(ChatMessageJson(*message));
    if (message->role() != "assistant") continue;
    json["last_usage"] = UsageJson(message->usage());
    SetUnlessEmpty(json, "last_finish_reason", message->finish_reason());
  }
  return DumpJson(json);
}

std::string ExportSession(const api::GetSessionResponse& stored) {
  const api::SessionInfo& session = stored.session();
  const api::TotalUsage& usage = session.usage();
  std::string lines;
  const auto add = [&](const char* type, Json json) {
    json["type"] = type;
    absl::StrAppend(&lines, DumpJson(json), "\n");
  };
  add("session", {{"id", session.id()},
                  {"title", session.title()},
                  {"cwd", session.cwd()},
                  {"provider", session.provider()},
                  {"model", session.model()},
                  {"created_at", session.created_at()},
                  {"updated_at", session.updated_at()},
                  {"usage",
                   {{"prompt_tokens", usage.prompt_tokens()},
                    {"completion_tokens", usage.completion_tokens()},
                    {"cached_tokens", usage.cached_tokens()},
                    {"cost", usage.cost()}}}});
  for (const api::Message& message : stored.messages()) {
    Json json = TranscriptJson(message);
    json["turn"] = message.turn();
    SetUnlessEmpty(json, "tool_arguments", message.tool_arguments());
    SetUnlessEmpty(json, "blocked_by", message.block().plugin());
    SetUnlessEmpty(json, "summarizes", message.summarizes());
    add("message", std::move(json));
  }
  for (const wire::SessionEntry& entry : stored.entries()) {
    add("entry", {{"namespace", entry.entry_namespace()}, {"data", Embedded(entry.data_json())}});
  }
  return lines;
}

}  // namespace tau
