#include "cli/chat/outbox.h"

#include "absl/time/clock.h"

namespace tau::cli {

void Outbox::Send(const std::string& text, wire::Delivery delivery) {
  api::SubmitRequest& request = requests_.emplace_back();
  request.set_text(text);
  request.set_delivery(delivery);
  if (requests_.size() == 1) SendFirst();
}

void Outbox::SendFirst() {
  since_ = absl::Now();
  cancel_ = {};
  hooks_.sending(current());
  const auto answered = [this](const absl::StatusOr<api::SubmitResponse>& reply) {
    hooks_.done(current(), reply);
    requests_.pop_front();
    if (!empty()) SendFirst();
  };
  link_.Call(rpc::kSubmit, requests_.front(), answered, {.stop = cancel_.get_token()});
}

std::vector<std::string> Outbox::Waiting() const {
  std::vector<std::string> texts;
  for (size_t i = 1; i < requests_.size(); ++i) texts.push_back(requests_[i].text());
  return texts;
}

std::vector<std::string> Outbox::Cancel() {
  std::vector<std::string> texts = Waiting();
  requests_.resize(requests_.size() - texts.size());
  cancel_.request_stop();
  return texts;
}

std::vector<std::string> Outbox::Abandon() {
  std::vector<std::string> texts = Waiting();
  if (!empty()) texts.insert(texts.begin(), current());
  requests_.clear();
  return texts;
}

}  // namespace tau::cli
