#include "broker/ui_gate.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace tau {

absl::Status UiGate::Submit(Change change, size_t most) {
  const std::scoped_lock lock(mu_);
  if (state_ == State::kClosed) return absl::OkStatus();
  if (state_ == State::kOpen) return change.apply();

  const auto earlier = std::ranges::find_if(held_, [&](const Change& held) {
    return held.kind == change.kind && held.key == change.key;
  });
  const bool adds = earlier == held_.end() && !change.removal;
  if (adds && std::cmp_greater_equal(std::ranges::count(held_, change.kind, &Change::kind), most)) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "a plugin may have at most ", most, change.kind == Kind::kView ? " views" : " surfaces",
        " open; close one first"));
  }
  if (adds) {
    held_.push_back(std::move(change));
  } else if (!change.removal) {
    *earlier = std::move(change);
  } else if (earlier != held_.end()) {
    held_.erase(earlier);
  }
  return absl::OkStatus();
}

void UiGate::Open() {
  const std::scoped_lock lock(mu_);
  if (state_ != State::kHolding) return;
  state_ = State::kOpen;
  for (const Change& held : std::exchange(held_, {})) held.apply().IgnoreError();
}

void UiGate::Close() {
  const std::scoped_lock lock(mu_);
  state_ = State::kClosed;
  held_.clear();
}

}  // namespace tau
