#include "coordinator/mirror.h"

#include "coordinator/chat_json.h"

namespace tau {
namespace {

void AddTranscript(const Context& messages, wire::SessionContext& context) {
  for (const auto& item : messages)
    context.add_transcript(EncodeTranscriptMessage(item->message()));
}

}  // namespace

Mirror::Mirror(const Conversation& conversation, std::string cwd)
    : conversation_(conversation),
      cwd_(std::move(cwd)),
      synced_messages_(conversation.History().size()) {}

wire::SessionContext Mirror::Facts() const {
  const api::SessionInfo info = conversation_.info();
  const Conversation::Live live = conversation_.live();
  const Feed::Audience audience = conversation_.feed().audience();
  wire::SessionContext context;
  context.set_session_id(info.id());
  context.set_session_name(info.title());
  context.set_cwd(ValidUtf8(cwd_));
  context.set_model(info.model());
  context.set_provider(info.provider());
  context.set_reasoning_effort(live.model.reasoning_effort);
  context.set_system_prompt(live.system_prompt);
  context.set_is_running(info.running());
  context.set_has_ui(audience.dialogs);
  context.set_supports_components(audience.components);
  return context;
}

wire::SessionContext Mirror::WholeContext() const {
  wire::SessionContext context = Facts();
  AddTranscript(conversation_.History(), context);
  for (wire::SessionEntry& entry : conversation_.entries())
    *context.add_entries() = std::move(entry);
  return context;
}

std::string Mirror::ChatSessionStateJson() const {
  const api::SessionInfo info = conversation_.info();
  const Conversation::Live live = conversation_.live();
  const char* busy = live.cancelling ? "cancelling" : "streaming";
  return EncodeChatSessionState({.session = info,
                                 .model = live.model,
                                 .system_prompt = live.system_prompt,
                                 .status = info.running() ? busy : "idle",
                                 .messages = MessagesOf(ActiveContext(conversation_.History())),
                                 .pending_assistant = conversation_.feed().PendingText(),
                                 .last_error = live.last_error});
}

void Mirror::Sync(const Dispatcher& dispatcher) {
  if (dispatcher.Listeners("session_update").empty()) return;
  const std::scoped_lock lock(mu_);
  wire::SessionContext context = Facts();
  std::string facts = context.SerializeAsString();
  const Context added = conversation_.History(synced_messages_);
  if (added.empty() && facts == synced_facts_) return;

  context.set_transcript_start(static_cast<int>(synced_messages_));
  AddTranscript(added, context);
  synced_messages_ += added.size();
  synced_facts_ = std::move(facts);
  dispatcher.Post("session_update", [&](wire::HandleEventRequest& event) {
    *event.mutable_detail()->mutable_session() = std::move(context);
  });
}

}  // namespace tau
