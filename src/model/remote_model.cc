#include "model/remote_model.h"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <random>

#include "absl/strings/str_cat.h"
#include "base/duration.h"
#include "model/anthropic.h"
#include "model/failure.h"
#include "model/openai.h"

namespace tau {
namespace {

constexpr absl::Duration kLongestRetryWait = absl::Minutes(1);

// Doubles with each attempt. It is spread by a quarter, so that sessions do not retry in step.
absl::Duration Backoff(absl::Duration first, int attempt) {
  std::random_device random;
  const double spread = std::uniform_real_distribution(0.75, 1.0)(random);
  return std::min(first * std::exp2(attempt - 1), kLongestRetryWait) * spread;
}

void SleepUnlessStopped(absl::Duration duration, const std::stop_token& stop) {
  std::mutex mu;
  std::unique_lock lock(mu);
  std::condition_variable_any().wait_for(lock, stop, absl::ToChronoMilliseconds(duration),
                                         [] { return false; });
}

class RemoteModel : public Model {
 public:
  RemoteModel(Selection selection, const Environment& environment, std::shared_ptr<HttpClient> http)
      : provider_(*selection.provider), endpoint_(provider_, environment), http_(std::move(http)) {
    const ModelConfig model = provider_.Model(selection.model);
    prices_ = model.cost;
    info_ = {.provider = provider_.name,
             .id = model.id,
             .url = endpoint_.public_url(),
             .context_window = model.context_window,
             .max_tokens = model.max_tokens,
             .temperature = model.temperature,
             .reasoning_effort = model.reasoning_effort,
             .public_headers = endpoint_.PublicHeaders(),
             .notices = std::move(selection.notices)};
  }

  const ModelInfo& info() const override { return info_; }

  absl::StatusOr<api::Message> Complete(const ModelRequest& request, const ModelListener& listener,
                                        std::stop_token stop) override {
    TAU_RETURN_IF_ERROR(endpoint_.status());
    const ModelConfig model = provider_.Model(request.model.empty() ? info_.id : request.model);
    if (model.id.empty()) {
      return absl::FailedPreconditionError(
          absl::StrCat(provider_.name,
                       " has no model chosen. Pass --model, or set default_model in config.yaml."));
    }
    HttpRequest post =
        endpoint_.Request(anthropic() ? "messages" : "chat/completions", request.added_headers);
    post.body = (anthropic() ? EncodeAnthropicRequest : EncodeOpenAiRequest)(request,
                                                                             provider_.name, model);
    TAU_ASSIGN_OR_RETURN(api::Message reply, SendWithRetries(post, listener, stop));
    reply.set_provider(provider_.name);
    reply.set_model(model.id);
    return reply;
  }

  double Cost(const api::Usage& usage) const override {
    const auto or_input = [&](double price) { return price > 0 ? price : prices_.input; };
    const double read = usage.cached_tokens();
    const double written = usage.cache_creation_tokens();
    const double uncached = std::max(usage.prompt_tokens() - read - written, 0.0);
    return (uncached * prices_.input + read * or_input(prices_.cache_read) +
            written * or_input(prices_.cache_write) + usage.completion_tokens() * prices_.output) /
           1e6;
  }

 private:
  struct Attempt {
    absl::StatusOr<api::Message> reply;
    std::optional<absl::Duration> retry_after;
  };

  bool anthropic() const { return provider_.api == ProviderApi::kAnthropic; }

  Attempt Send(const HttpRequest& post, const ModelListener& listener,
               const std::stop_token& stop) const {
    const auto reader = anthropic() ? NewAnthropicReader(listener) : NewOpenAiReader(listener);
    const HttpResponse response =
        http_->Send(post, [&](string_view bytes) { return reader->Feed(bytes); }, stop);
    if (response.status == 0) return {response.failure};
    if (response.succeeded()) return {reader->Finish(response.failure)};
    return {ProviderFailure(response.status, response.error_body), response.retry_after};
  }

  absl::StatusOr<api::Message> SendWithRetries(const HttpRequest& post,
                                               const ModelListener& listener,
                                               const std::stop_token& stop) const {
    for (int number = 1;; ++number) {
      Attempt attempt = Send(post, listener, stop);
      if (stop.stop_requested()) return absl::CancelledError("cancelled");
      if (attempt.reply.ok()) return std::move(attempt.reply);
      const absl::Status& failure = attempt.reply.status();
      if (!absl::IsUnavailable(failure)) return Describe(failure, RemedyFor(failure, endpoint_));

      const absl::Duration wait =
          attempt.retry_after.value_or(Backoff(provider_.retry_delay, number));
      if (wait > kLongestRetryWait) {
        return Describe(failure,
                        absl::StrCat("It asks to wait ",
                                     FormatGoDuration(absl::Ceil(std::min(wait, absl::Hours(8760)),
                                                                 absl::Seconds(1))),
                                     ". Try again then, or choose another model."));
      }
      if (number >= provider_.max_attempts) {
        return Describe(failure,
                        number > 1 ? absl::StrCat("Gave up after ", number, " attempts.") : "");
      }
      api::Retry retry;
      retry.set_attempt(number + 1);
      retry.set_max_attempts(provider_.max_attempts);
      retry.set_delay_seconds(absl::ToDoubleSeconds(absl::Ceil(wait, absl::Milliseconds(100))));
      retry.set_reason(std::string(Describe(failure, "").message()));
      if (listener.on_retry) listener.on_retry(retry);
      SleepUnlessStopped(wait, stop);
    }
  }

  absl::Status Describe(const absl::Status& failure, string_view remedy) const {
    return {failure.code(),
            ValidUtf8(absl::StrCat(provider_.name, ": ", endpoint_.Redact(failure.message()),
                                   remedy.empty() ? "" : " ", remedy))};
  }

  const ProviderConfig provider_;
  const Endpoint endpoint_;
  const std::shared_ptr<HttpClient> http_;
  Prices prices_;
  ModelInfo info_;
};

}  // namespace

std::shared_ptr<Model> NewRemoteModel(Selection selection, const Environment& environment,
                                      std::shared_ptr<HttpClient> http) {
  return std::make_shared<RemoteModel>(std::move(selection), environment, std::move(http));
}

std::string RemedyFor(const absl::Status& failure, const Endpoint& endpoint) {
  switch (failure.code()) {
    case absl::StatusCode::kUnauthenticated:
      return endpoint.key_source().empty()
                 ? "No key was sent: name its variable with the provider's api_key_env."
                 : absl::StrCat("Check the key in ", endpoint.key_source(), ".");
    case absl::StatusCode::kNotFound:
      return absl::StrCat("Check the model's id, and the provider's base_url (",
                          endpoint.public_url(), ").");
    case absl::StatusCode::kPermissionDenied:
      return "Check the account's quota and billing, or choose another provider.";
    case absl::StatusCode::kOutOfRange:
      return "The context is too long for the model: try /compact or /new.";
    default:
      return "";
  }
}

}  // namespace tau
