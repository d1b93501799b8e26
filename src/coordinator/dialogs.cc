#include "coordinator/dialogs.h"

#include <algorithm>

#include "base/ids.h"

namespace tau {

wire::AskResponse Dialogs::Ask(const std::vector<Feed*>& feeds, api::Dialog dialog,
                               std::stop_token stop) {
  wire::AskResponse cancelled;
  cancelled.set_canceled(true);
  const auto deserted = [&] {
    return std::ranges::none_of(feeds, [](const Feed* feed) { return feed->audience().dialogs; });
  };
  if (deserted()) return cancelled;

  dialog.set_id(RandomHex(8));
  Pending pending{dialog.question()};
  std::unique_lock lock(mu_);
  pending_[dialog.id()] = &pending;
  for (Feed* feed : feeds) feed->Emit([&](api::Event& event) { *event.mutable_dialog() = dialog; });
  changed_.wait(lock, stop, [&] { return pending.answer || deserted(); });
  pending_.erase(dialog.id());
  for (Feed* feed : feeds)
    feed->Emit([&](api::Event& event) { event.set_dialog_closed(dialog.id()); });
  return pending.answer && !pending.answer->canceled() ? *pending.answer : cancelled;
}

absl::Status Dialogs::Answer(const std::string& id, wire::AskResponse answer) {
  const std::scoped_lock lock(mu_);
  const auto found = pending_.find(id);
  if (found == pending_.end() || found->second->answer) {
    return absl::NotFoundError("the dialog has been answered or withdrawn");
  }
  const wire::Question& question = found->second->question;
  if (question.kind() == wire::Question::KIND_SELECT && !answer.canceled() &&
      std::ranges::count(question.options(), answer.value()) == 0) {
    return absl::InvalidArgumentError("the answer is none of the dialog's options");
  }
  found->second->answer = std::move(answer);
  changed_.notify_all();
  return absl::OkStatus();
}

void Dialogs::Reconsider() {
  const std::scoped_lock lock(mu_);
  changed_.notify_all();
}

}  // namespace tau
