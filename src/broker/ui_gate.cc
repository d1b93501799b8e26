#include "broker/ui_gate.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace tau {

absl::Status UiGate::Submit(Change change, size_t most) {
  const std::scoped_lock lock(mu_);
  if (state_ == State::kClosed) return absl::OkStatus();
  const auto earlier = std::ranges::find_if(shown_, [&](const Change& shown) {
    return shown.kind == change.kind && shown.key == change.key;
  });
  const bool adds = earlier == shown_.end() && !change.removal;
  if (adds &&
      std::cmp_greater_equal(std::ranges::count(shown_, change.kind, &Change::kind), most)) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "a plugin may have at most ", most, change.kind == Kind::kView ? " views" : " surfaces",
        " open; close one first"));
  }
  if (state_ == State::kOpen) TAU_RETURN_IF_ERROR(std::exchange(change.apply, nullptr)());

  if (adds) {
    shown_.push_back(std::move(change));
  } else if (!change.removal) {
    *earlier = std::move(change);
  } else if (earlier != shown_.end()) {
    shown_.erase(earlier);
  }
  return absl::OkStatus();
}

void UiGate::Open() {
  const std::scoped_lock lock(mu_);
  if (state_ != State::kHolding) return;
  state_ = State::kOpen;
  std::erase_if(shown_, [](Change& held) { return !std::exchange(held.apply, nullptr)().ok(); });
}

void UiGate::Close() {
  const std::scoped_lock lock(mu_);
  state_ = State::kClosed;
  shown_.clear();
}

}  // namespace tau
