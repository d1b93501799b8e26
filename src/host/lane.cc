#include "host/lane.h"

#include <algorithm>

namespace tau {
namespace {

bool StartsSession(const Lane::Next& next) {
  return next.event && next.event->name == "session_start";
}

}  // namespace

size_t Lane::Item::bytes() const {
  return next.event ? next.event->request.size() + next.event->detail.size() : text.size();
}

size_t Lane::PushEvent(std::shared_ptr<const EncodedEvent> event) {
  return Push({.next = {.event = std::move(event)}});
}

size_t Lane::PushDelta(string_view event, string_view text, bool first) {
  if (first || items_.empty() || items_.back().delta_event != event) {
    return Push({.delta_event = std::string(event), .text = std::string(text), .first = first});
  }
  items_.back().text.append(text.data(), text.size());
  bytes_ += text.size();
  return 0;
}

void Lane::Greet(std::shared_ptr<const EncodedEvent> session_start) {
  if (std::ranges::any_of(items_, StartsSession, &Item::next)) return;
  items_.push_front({.next = {.event = std::move(session_start)}});
  ++events_;
  bytes_ += items_.front().bytes();
}

size_t Lane::Push(Item item) {
  size_t dropped = 0;
  while (events_ >= kMaxEvents || bytes_ + item.bytes() > kMaxBytes) {
    const auto oldest = std::ranges::find_if(items_, [](const Item& waiting) {
      return waiting.next.call == 0 && !StartsSession(waiting.next);
    });
    if (oldest == items_.end()) break;
    Account(*oldest);
    items_.erase(oldest);
    ++dropped;
  }
  ++events_;
  bytes_ += item.bytes();
  items_.push_back(std::move(item));
  return dropped;
}

void Lane::Account(const Item& leaving) {
  --events_;
  bytes_ -= leaving.bytes();
  if (leaving.delta_event != "message_delta") return;
  if (leaving.first) snapshot_.clear();
  snapshot_ += leaving.text;
}

Lane::Next Lane::Pop() {
  Item item = std::move(items_.front());
  items_.pop_front();
  if (item.next.call == 0) Account(item);
  if (item.delta_event.empty()) return std::move(item.next);

  wire::HandleEventRequest request;
  request.set_event(item.delta_event);
  request.set_session_id(session_id_);
  if (item.delta_event == "message_delta") {
    wire::MessageDeltaPayload& payload = *request.mutable_payload()->mutable_message_delta();
    payload.set_role("assistant");
    payload.set_delta(std::move(item.text));
    payload.set_snapshot(snapshot_);
  } else {
    request.mutable_detail()->set_text(std::move(item.text));
  }
  return {.event = EncodedEvent::From(std::move(request))};
}

}  // namespace tau
