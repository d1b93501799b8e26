#include "coordinator/merge.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "coordinator/chat_json.h"

namespace tau {
namespace {

bool Heeds(string_view event, int field) {
  using Response = wire::EventResponse;
  const bool edits_request = event == "context" || event == "before_llm_call";
  switch (field) {
    case Response::kInjectMessagesFieldNumber:
    case Response::kRemoveMessageIndicesFieldNumber:
    case Response::kInjectSystemPromptFieldNumber:
      return edits_request;
    case Response::kAddHeadersFieldNumber:
    case Response::kModifiedModelIdFieldNumber:
      return event == "before_llm_call";
    case Response::kModifiedToolArgumentsFieldNumber:
    case Response::kBlockToolExecutionFieldNumber:
    case Response::kBlockReasonFieldNumber:
      return event == "before_tool_exec";
    case Response::kModifiedToolResultFieldNumber:
      return event == "after_tool_exec";
    case Response::kSuppressDefaultFieldNumber:
      return edits_request || event == "before_tool_exec" || event == "after_tool_exec" ||
             event == "compaction_before";
    default:
      return true;
  }
}

// Empty when the header may be sent.
string_view HeaderFault(const std::string& name, const std::string& value) {
  const auto in_token = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("!#$%&'*+-.^_`|~", c);
  };
  if (name.empty() || !std::ranges::all_of(name, in_token)) return "its name is not a header's";
  if (std::ranges::any_of(value, [](char c) { return absl::ascii_iscntrl(c) && c != '\t'; })) {
    return "its value holds CR, LF or another control character";
  }
  for (const char* framing : {"host", "content-length", "transfer-encoding"}) {
    if (absl::EqualsIgnoreCase(name, framing)) return "it belongs to the connection";
  }
  return "";
}

void VetFields(string_view event, wire::EventResponse& response, std::vector<Refusal>& refusals) {
  const auto* reflection = wire::EventResponse::GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection->ListFields(response, &fields);
  for (const auto* field : fields) {
    if (Heeds(event, field->number())) continue;
    refusals.push_back({field->name(), absl::StrCat(event, " does not heed it")});
    reflection->ClearField(&response, field);
  }
}

void VetMessages(wire::EventResponse& response, std::vector<Refusal>& refusals) {
  const auto unusable = [&](const std::string& json) {
    const absl::Status status = DecodeChatMessage(json).status();
    if (!status.ok()) {
      refusals.push_back({"inject_messages", absl::StrCat("no ChatMessage: ", status.message())});
    }
    return !status.ok();
  };
  auto& messages = *response.mutable_inject_messages();
  messages.erase(std::remove_if(messages.begin(), messages.end(), unusable), messages.end());
}

// A Protobuf map has no order of its own.
std::map<std::string, std::string> SortedHeaders(const wire::EventResponse& response) {
  return {response.add_headers().begin(), response.add_headers().end()};
}

void VetHeaders(wire::EventResponse& response, std::vector<Refusal>& refusals) {
  for (const auto& [name, value] : SortedHeaders(response)) {
    const string_view fault = HeaderFault(name, value);
    if (fault.empty()) continue;
    refusals.push_back(
        {"add_headers",
         absl::StrCat("the header ", PrintableLine(Abbreviate(name, 60)), " is refused: ", fault)});
    response.mutable_add_headers()->erase(name);
  }
}

}  // namespace

std::vector<Refusal> VetResponse(string_view event, wire::EventResponse& response) {
  std::vector<Refusal> refusals;
  VetFields(event, response, refusals);
  VetMessages(response, refusals);
  VetHeaders(response, refusals);
  return refusals;
}

wire::EventResponse MergeResponses(std::span<const wire::EventResponse> in_load_order) {
  wire::EventResponse merged;
  std::string prompt;
  std::string block_reason;
  std::map<std::string, std::pair<std::string, std::string>> headers_by_lower_name;
  for (const wire::EventResponse& response : in_load_order) {
    if (response.block_tool_execution() && !merged.block_tool_execution()) {
      block_reason = response.block_reason();
    }
    if (!response.inject_system_prompt().empty()) {
      absl::StrAppend(&prompt, prompt.empty() ? "" : "\n", response.inject_system_prompt());
    }
    for (const auto& header : SortedHeaders(response)) {
      headers_by_lower_name[absl::AsciiStrToLower(header.first)] = header;
    }
    // Protobuf's own rule fits the other fields: lists grow, and a value that is set wins.
    merged.MergeFrom(response);
  }
  merged.set_block_reason(block_reason);
  merged.set_inject_system_prompt(prompt);
  merged.clear_add_headers();
  for (const auto& [lower_name, header] : headers_by_lower_name) {
    (*merged.mutable_add_headers())[header.first] = header.second;
  }
  return merged;
}

}  // namespace tau
