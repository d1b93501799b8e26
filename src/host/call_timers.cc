// The timeouts of CallRouter. They are our own, since a gRPC deadline would follow the plugin's
// context into a dialog, and does not end a large call to a frozen process.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/duration.h"
#include "host/call_router.h"

namespace tau {
namespace {

// Longer timeouts count as none.
constexpr absl::Duration kLongestTimeout = absl::Hours(24 * 365);

}  // namespace

void CallRouter::StartTimer(PendingCall& call) {
  const absl::Duration timeout = call.request.timeout;
  call.deadline = timeout > kLongestTimeout ? Clock::time_point::max()
                                            : call.began + absl::ToChronoNanoseconds(timeout);
  WakeBy(call.deadline);
}

void CallRouter::WakeBy(Clock::time_point time) {
  if (time >= watchdog_at_) return;
  watchdog_at_ = time;
  watchdog_ = context_.loop.After(absl::FromChrono(time - Clock::now()), [weak = weak_from_this()] {
    if (const auto self = weak.lock()) self->ExpireCalls();
  });
}

void CallRouter::ExpireCalls() {
  const TaskGroup::Ticket ticket = context_.tasks->Enter();
  if (!ticket) return;
  Locked locked(*this);
  watchdog_at_ = Clock::time_point::max();
  const Clock::time_point now = Clock::now();
  Clock::time_point next = Clock::time_point::max();
  std::vector<PendingCall*> expired;
  for (const auto& entry : calls_) {
    PendingCall* const call = entry.second.get();
    if (std::ranges::any_of(pauses_,
                            [&](const auto& pause) { return Covers(pause.first, *call); })) {
      continue;
    }
    if (call->deadline <= now) {
      expired.push_back(call);
    } else {
      next = std::min(next, call->deadline);
    }
  }
  WakeBy(next);

  // Those that wait go first, or the end of the event before them would send them.
  std::ranges::partition(expired, [](const PendingCall* call) { return !call->target; });
  for (const PendingCall* call : expired) {
    const char* what = call->target ? "it did not answer within "
                       : Serves()   ? "it was still busy with earlier events after "
                                    : "it was still restarting after ";
    if (call->target) locked.Later([target = call->target] { target->process().CheckHealth(); });
    Abandon(locked, call->id,
            absl::DeadlineExceededError(
                absl::StrCat(what, "its timeout of ", FormatGoDuration(call->request.timeout))));
  }
}

bool CallRouter::Covers(const PauseScope& scope, const PendingCall& call) {
  return scope ? call.request.context.session_id == *scope : !call.target && !call.request.last;
}

std::shared_ptr<const void> CallRouter::BeginPause(const PauseScope& scope) {
  const std::scoped_lock lock(mu_);
  Pause& pause = pauses_[scope];
  if (pause.holders++ == 0) pause.since = Clock::now();
  return {this, [self = shared_from_this(), scope](const void*) { self->EndPause(scope); }};
}

void CallRouter::EndPause(const PauseScope& scope) {
  const std::scoped_lock lock(mu_);
  Pause& pause = pauses_[scope];
  if (--pause.holders > 0) return;
  const Clock::time_point now = Clock::now();
  for (const auto& [id, call] : calls_) {
    if (call->deadline == Clock::time_point::max()) continue;
    if (Covers(scope, *call)) call->deadline += now - std::max(pause.since, call->began);
    WakeBy(call->deadline);
  }
  pauses_.erase(scope);
}

void CallRouter::AwaitCalls(const Extension& extension, const Patience& patience) {
  const uint64_t first_later_call = next_id_;
  std::unique_lock lock(mu_);
  AwaitPatiently(call_ended_, lock, patience, [&] {
    return std::ranges::none_of(calls_, [&](const auto& entry) {
      return entry.first < first_later_call && entry.second->target.get() == &extension;
    });
  });
}

}  // namespace tau
