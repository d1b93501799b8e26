#include "cli/chat/key_relay.h"

#include <map>
#include <utility>

namespace tau::cli {
namespace {

constexpr absl::Duration kKeyDeadline = absl::Seconds(2);

// Textual gives these keys a character too.
std::string KeyCharacter(const Key& key) {
  static const std::map<std::string, std::string> kControls = {
      {"enter", "\r"}, {"tab", "\t"}, {"escape", "\x1b"}, {"backspace", "\x7f"}};
  const auto control = kControls.find(key.name);
  return control == kControls.end() ? key.text : control->second;
}

}  // namespace

void KeyRelay::Add(Key key) {
  waiting_.push_back(std::move(key));
  Advance();
}

void KeyRelay::Advance() {
  while (!waiting_.empty() && !offered_) {
    const bool offer =
        waiting_.front().name != "ctrl+d" && !stalled_ && link_.connected() && hooks_.wanted();
    if (offer && calling_) return;
    const Key key = std::move(waiting_.front());
    waiting_.pop_front();
    if (offer) {
      Offer(key);
    } else {
      hooks_.act(key);
    }
  }
}

void KeyRelay::Offer(const Key& key) {
  api::SendUiInputRequest request;
  wire::UiInput& input = *request.mutable_input() = hooks_.surroundings();
  reported_ = input.SerializeAsString();
  if (key.name == Key::kPaste) {
    input.set_paste(key.text);
  } else {
    input.set_key(key.name);
    input.set_character(KeyCharacter(key));
  }
  offered_ = key;
  calling_ = true;
  const auto answered = [this](const absl::StatusOr<wire::UiInputResponse>& reply) {
    calling_ = false;
    stalled_ = absl::IsDeadlineExceeded(reply.status());
    if (stalled_) {
      reported_.clear();
      hooks_.stalled();
    }
    const std::optional<Key> offered = std::exchange(offered_, std::nullopt);
    if (offered && !(reply.ok() && reply->consumed())) hooks_.act(*offered);
    Advance();
  };
  link_.Call(rpc::kSendUiInput, std::move(request), answered, {kKeyDeadline});
}

void KeyRelay::Report() {
  if (calling_ || !link_.connected()) return;
  api::SendUiInputRequest request;
  *request.mutable_input() = hooks_.surroundings();
  const std::string current = request.input().SerializeAsString();
  if (std::exchange(reported_, current) == current) return;
  calling_ = true;
  const auto answered = [this](const absl::StatusOr<wire::UiInputResponse>& reply) {
    calling_ = false;
    const bool late = absl::IsDeadlineExceeded(reply.status());
    if (late) reported_.clear();
    // A key that waits may have been typed just now, and gets its own time.
    stalled_ = late && stalled_;
    Advance();
  };
  link_.Call(rpc::kSendUiInput, std::move(request), answered, {kKeyDeadline});
}

void KeyRelay::DropWaitingKeys() {
  waiting_.clear();
  offered_.reset();
}

void KeyRelay::Reset() {
  offered_.reset();
  calling_ = false;
  stalled_ = false;
  reported_.clear();
  Advance();
}

}  // namespace tau::cli
