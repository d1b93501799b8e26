#include "daemon/model_metrics.h"

#include "absl/strings/str_cat.h"
#include "base/prometheus.h"

namespace tau {
namespace {

// A hook can choose any model id.
constexpr size_t kMaxModels = 1000;

std::string Labels(string_view provider, string_view model) {
  return absl::StrCat(PrometheusLabel("provider", provider), ",", PrometheusLabel("model", model));
}

}  // namespace

void ModelMetrics::Count(const api::Message& reply) {
  const std::string labels = Labels(reply.provider(), reply.model());
  const std::scoped_lock lock(mu_);
  const bool fits = models_.size() < kMaxModels || models_.contains(labels);
  Totals& totals = models_[fits ? labels : Labels(reply.provider(), "other")];
  ++totals.replies;
  totals.tokens["prompt"] += reply.usage().prompt_tokens();
  totals.tokens["completion"] += reply.usage().completion_tokens();
  totals.tokens["cached"] += reply.usage().cached_tokens();
}

std::string ModelMetrics::Text() const {
  std::string replies =
      PrometheusHeader("tau_model_replies_total", "counter", "Replies from each model.");
  std::string tokens =
      PrometheusHeader("tau_model_tokens_total", "counter",
                       "Tokens by model. The prompt count includes the cached one.");
  const std::scoped_lock lock(mu_);
  for (const auto& [labels, totals] : models_) {
    absl::StrAppend(&replies, "tau_model_replies_total{", labels, "} ", totals.replies, "\n");
    for (const auto& [kind, count] : totals.tokens) {
      absl::StrAppend(&tokens, "tau_model_tokens_total{", labels, ",",
                      PrometheusLabel("kind", kind), "} ", count, "\n");
    }
  }
  return replies + tokens;
}

}  // namespace tau
