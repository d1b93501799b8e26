#include "coordinator/inbox.h"

#include <algorithm>
#include <iterator>

#include "absl/strings/str_cat.h"

namespace tau {
namespace {

constexpr size_t kMaxWaiting = 100;
constexpr size_t kDescribedBytes = size_t{4} << 10;

std::vector<Prompt> TakeAll(std::deque<Prompt>& queue) {
  std::vector<Prompt> prompts(std::make_move_iterator(queue.begin()),
                              std::make_move_iterator(queue.end()));
  queue.clear();
  return prompts;
}

template <typename Queue>
auto FindStarter(Queue& queue, bool client_attached) {
  return std::ranges::find_if(queue,
                              [&](const Prompt& p) { return client_attached || !p.from_plugin; });
}

}  // namespace

bool Inbox::ClaimLocked() {
  if (claimed_ || closed_) return false;
  stop_ = {};
  return claimed_ = true;
}

bool Inbox::TryClaim() {
  const std::scoped_lock lock(mu_);
  return ClaimLocked();
}

absl::StatusOr<bool> Inbox::ClaimOrAdd(const Prompt& prompt, Placement placement) {
  const std::scoped_lock lock(mu_);
  if (ClaimLocked()) return true;
  TAU_RETURN_IF_ERROR(AddLocked(prompt, placement));
  return false;
}

absl::Status Inbox::Add(Prompt prompt, Placement placement) {
  const std::scoped_lock lock(mu_);
  return AddLocked(std::move(prompt), placement);
}

absl::Status Inbox::AddLocked(Prompt prompt, Placement placement) {
  if (closed_) return absl::FailedPreconditionError("the session has closed; resume it first");
  if (steering_.size() + follow_up_.size() + held_.size() >= kMaxWaiting) {
    return absl::ResourceExhaustedError(absl::StrCat(
        kMaxWaiting, " messages are waiting already; let the turn go on, or cancel it"));
  }
  auto& queue = placement == Placement::kSteer      ? steering_
                : placement == Placement::kFollowUp ? follow_up_
                                                    : held_;
  queue.push_back(std::move(prompt));
  return absl::OkStatus();
}

std::stop_token Inbox::stop() const {
  const std::scoped_lock lock(mu_);
  return stop_.get_token();
}

std::vector<Prompt> Inbox::TakeSteering() {
  const std::scoped_lock lock(mu_);
  return TakeAll(steering_);
}

std::vector<Prompt> Inbox::TakeHeld() {
  const std::scoped_lock lock(mu_);
  return TakeAll(held_);
}

std::optional<Prompt> Inbox::TakeNextTurn(bool client_attached) {
  const std::scoped_lock lock(mu_);
  for (auto* queue : {&steering_, &follow_up_}) {
    const auto found = FindStarter(*queue, client_attached);
    if (found == queue->end()) continue;
    Prompt prompt = std::move(*found);
    queue->erase(found);
    stop_ = {};
    return prompt;
  }
  return std::nullopt;
}

bool Inbox::HasNextTurnLocked(bool client_attached) const {
  return FindStarter(steering_, client_attached) != steering_.end() ||
         FindStarter(follow_up_, client_attached) != follow_up_.end();
}

bool Inbox::HasNextTurn(bool client_attached) const {
  const std::scoped_lock lock(mu_);
  return HasNextTurnLocked(client_attached);
}

bool Inbox::TryRelease(bool client_attached, const std::function<void()>& on_release) {
  const std::scoped_lock lock(mu_);
  claimed_ = HasNextTurnLocked(client_attached);
  if (!claimed_) on_release();
  return !claimed_;
}

bool Inbox::busy() const {
  const std::scoped_lock lock(mu_);
  return claimed_;
}

api::Queue Inbox::Describe() const {
  const std::scoped_lock lock(mu_);
  api::Queue queue;
  for (const Prompt& prompt : steering_)
    queue.add_steering(Abbreviate(prompt.text, kDescribedBytes));
  for (const Prompt& prompt : follow_up_)
    queue.add_follow_up(Abbreviate(prompt.text, kDescribedBytes));
  return queue;
}

std::vector<Prompt> Inbox::Cancel() {
  std::unique_lock lock(mu_);
  std::vector<Prompt> dropped = TakeAll(steering_);
  std::ranges::move(TakeAll(follow_up_), std::back_inserter(dropped));
  std::stop_source stop = stop_;
  lock.unlock();
  stop.request_stop();  // Runs the callbacks of the calls in flight.
  return dropped;
}

bool Inbox::TryClose(bool even_if_busy) {
  const std::scoped_lock lock(mu_);
  closed_ |= even_if_busy || !claimed_;
  return !claimed_;
}

}  // namespace tau
