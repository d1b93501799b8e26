#include "coordinator/context.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "coordinator/chat_json.h"

namespace tau {
namespace {

constexpr size_t kBytesPerToken = 4;
constexpr int kTokensPerMessage = 4;

api::Message MissingResult(const api::ToolCall& call) {
  api::Message result;
  result.set_role("tool");
  result.set_tool_call_id(call.id());
  result.set_tool_name(call.name());
  result.set_content(
      "No result is available: the call was interrupted, or its result was removed.");
  result.set_is_error(true);
  return result;
}

}  // namespace

const std::string& ContextItem::chat_json() const {
  std::call_once(encoded_, [&] { chat_json_ = EncodeChatMessage(message_); });
  return chat_json_;
}

std::vector<MessagePtr> MessagesOf(const Context& context) {
  std::vector<MessagePtr> messages;
  messages.reserve(context.size());
  for (const auto& item : context) messages.emplace_back(item, &item->message());
  return messages;
}

Context ActiveContext(const Context& history) {
  const auto is_summary = [](const auto& item) { return item->message().summarizes() > 0; };
  const auto summary = std::find_if(history.rbegin(), history.rend(), is_summary);
  if (summary == history.rend()) return history;
  const size_t covered = std::min<size_t>((*summary)->message().summarizes(), history.size());
  Context active = {*summary};
  std::remove_copy_if(history.begin() + covered, history.end(), std::back_inserter(active),
                      is_summary);
  return active;
}

Context PairToolResults(const Context& context) {
  Context paired;
  paired.reserve(context.size());
  // Each call reserves the slot for its result. Some providers use one id in several replies, so a
  // result goes to the latest call with its id.
  std::map<size_t, const api::ToolCall*> open_slots;
  std::unordered_map<std::string, size_t> slot_of;
  for (const auto& item : context) {
    const api::Message& message = item->message();
    if (message.role() == "tool") {
      const auto slot = slot_of.find(message.tool_call_id());
      if (slot != slot_of.end() && open_slots.erase(slot->second) > 0) paired[slot->second] = item;
      continue;
    }
    paired.push_back(item);
    for (const api::ToolCall& call : message.tool_calls()) {
      slot_of[call.id()] = paired.size();
      open_slots[paired.size()] = &call;
      paired.emplace_back();
    }
  }
  for (const auto& [slot, call] : open_slots) {
    paired[slot] = std::make_shared<const ContextItem>(MissingResult(*call));
  }
  return paired;
}

Context EditContext(const Context& context, const wire::EventResponse& edit) {
  if (edit.remove_message_indices().empty() && edit.inject_messages().empty()) return context;
  Context edited = context;
  for (const int index : edit.remove_message_indices()) {
    if (index >= 0 && std::cmp_less(index, edited.size())) edited[index] = nullptr;
  }
  std::erase(edited, nullptr);
  for (const std::string& json : edit.inject_messages()) {
    if (auto message = DecodeChatMessage(json); message.ok()) AddTo(edited, *std::move(message));
  }
  return PairToolResults(edited);
}

int EstimateTokens(const api::Message& message) {
  size_t bytes = message.content().size();
  for (const api::ToolCall& call : message.tool_calls()) {
    bytes += call.name().size() + call.arguments().size();
  }
  return static_cast<int>(bytes / kBytesPerToken) + kTokensPerMessage;
}

}  // namespace tau
