#include "coordinator/conversation.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "coordinator/notices.h"

namespace tau {
namespace {

constexpr size_t kTitleBytes = 80;
constexpr size_t kMaxEntriesBytes = size_t{32} << 20;

size_t BytesOf(const wire::SessionEntry& entry) { return sizeof entry + entry.ByteSizeLong(); }

Context TakeHistory(api::GetSessionResponse& stored) {
  Context history;
  for (api::Message& message : *stored.mutable_messages()) AddTo(history, std::move(message));
  return history;
}

void Count(const api::Message& message, double cost, api::SessionInfo& info) {
  info.set_updated_at(message.created_at());
  info.set_message_count(info.message_count() + 1);
  if (info.title().empty()) {
    info.set_title(
        PrintableLine(Abbreviate(absl::StripAsciiWhitespace(message.content()), kTitleBytes)));
  }
  const api::Usage& usage = message.usage();
  api::TotalUsage& total = *info.mutable_usage();
  total.set_prompt_tokens(total.prompt_tokens() + usage.prompt_tokens());
  total.set_completion_tokens(total.completion_tokens() + usage.completion_tokens());
  total.set_cached_tokens(total.cached_tokens() + usage.cached_tokens());
  total.set_cost(total.cost() + cost);

  // The provider's count is exact up to its last reply; what came since is estimated.
  const int64_t tokens = message.role() == "assistant" && usage.prompt_tokens() > 0
                             ? int64_t{usage.prompt_tokens()} + usage.completion_tokens()
                             : int64_t{info.context_tokens()} + EstimateTokens(message);
  info.set_context_tokens(static_cast<int>(std::min<int64_t>(tokens, INT32_MAX)));
}

}  // namespace

Conversation::Conversation(SessionStore* store, api::GetSessionResponse stored, bool show_reasoning)
    : store_(store),
      id_(stored.session().id()),
      history_(TakeHistory(stored)),
      entries_(stored.entries().begin(), stored.entries().end()),
      feed_(MessagesOf(history_), show_reasoning) {
  for (const wire::SessionEntry& entry : entries_) entry_bytes_ += BytesOf(entry);
  SetInfo(stored.session());
}

api::SessionInfo Conversation::info() const {
  const std::scoped_lock lock(mu_);
  return info_;
}

Conversation::Live Conversation::live() const {
  const std::scoped_lock lock(mu_);
  return live_;
}

Context Conversation::History(size_t start) const {
  const std::scoped_lock lock(mu_);
  return {history_.begin() + std::min(start, history_.size()), history_.end()};
}

std::vector<wire::SessionEntry> Conversation::entries() const {
  const std::scoped_lock lock(mu_);
  return entries_;
}

void Conversation::SetInfo(const api::SessionInfo& info) {
  {
    const std::scoped_lock lock(mu_);
    info_ = info;
  }
  feed_.Emit([&](api::Event& event) { *event.mutable_session() = info; });
}

void Conversation::UpdateInfo(const std::function<void(api::SessionInfo&)>& change) {
  const std::scoped_lock writing(write_mu_);
  api::SessionInfo next = info();
  const std::string before = next.SerializeAsString();
  change(next);
  if (next.SerializeAsString() != before) SetInfo(next);
}

void Conversation::UpdateLive(const std::function<void(Live&)>& change) {
  const std::scoped_lock lock(mu_);
  change(live_);
}

absl::Status Conversation::Write(api::SessionInfo info, std::span<const api::Message> messages,
                                 std::span<const wire::SessionEntry> entries) {
  if (store_ == nullptr) return absl::OkStatus();
  info.clear_open();
  info.clear_running();
  return store_->Save(info, messages, entries);
}

absl::StatusOr<std::string> Conversation::SaveQueued(const std::string& text) {
  if (store_ == nullptr) return "";
  api::Message message;
  message.set_id(NewUuid());
  message.set_role("user");
  message.set_content(text);
  message.set_created_at(Timestamp());
  const std::scoped_lock writing(write_mu_);
  // The session's first message may still be with a hook.
  if (info().message_count() == 0) TAU_RETURN_IF_ERROR(Write(info(), {}, {}));
  TAU_RETURN_IF_ERROR(store_->SaveQueued(id_, message));
  return message.id();
}

void Conversation::DropQueued(const std::string& message_id) {
  if (message_id.empty()) return;
  if (const absl::Status status = store_->DropQueued(message_id); !status.ok()) {
    LogNotice(Warning(absl::StrCat("A dropped message is still stored: ", status.message())));
  }
}

absl::StatusOr<MessagePtr> Conversation::Append(api::Message message, bool starts_turn,
                                                double cost) {
  const std::scoped_lock writing(write_mu_);
  api::SessionInfo next = info();
  if (starts_turn) next.set_turns(next.turns() + 1);
  if (message.id().empty()) message.set_id(NewUuid());
  message.set_created_at(Timestamp());
  message.set_turn(next.turns());
  Count(message, cost, next);
  TAU_RETURN_IF_ERROR(Write(next, {&message, 1}, {}));

  const auto item = std::make_shared<const ContextItem>(std::move(message));
  MessagePtr stored(item, &item->message());
  {
    const std::scoped_lock lock(mu_);
    history_.push_back(item);
  }
  if (starts_turn) {
    feed_.Emit([&](api::Event& event) { event.mutable_turn_started()->set_turn(next.turns()); });
  }
  feed_.PublishMessage(stored);
  SetInfo(next);
  return stored;
}

absl::Status Conversation::AppendEntry(const wire::SessionEntry& entry) {
  const std::scoped_lock writing(write_mu_);
  if (entry_bytes_ + BytesOf(entry) > kMaxEntriesBytes) {
    return absl::ResourceExhaustedError(
        "the session's entries have reached their limit of 32 MiB; keep the data in a file");
  }
  TAU_RETURN_IF_ERROR(Write(info(), {}, {&entry, 1}));
  entry_bytes_ += BytesOf(entry);
  const std::scoped_lock lock(mu_);
  entries_.push_back(entry);
  return absl::OkStatus();
}

absl::Status Conversation::SaveInfo() {
  const std::scoped_lock writing(write_mu_);
  const api::SessionInfo current = info();
  return current.message_count() > 0 ? Write(current, {}, {}) : absl::OkStatus();
}

}  // namespace tau
