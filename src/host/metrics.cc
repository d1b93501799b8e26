#include "host/metrics.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/prometheus.h"

namespace tau {
namespace {

// In the order of CallKind.
constexpr std::array kKindLabels = {"hook", "event", "tool", "command", "render", "ui_input"};

class Family {
 public:
  Family(string_view name, string_view type, string_view help)
      : name_(absl::StrCat("tau_plugin_", name)), text_(PrometheusHeader(name_, type, help)) {}

  void Add(string_view labels, const absl::AlphaNum& value, string_view suffix = "") {
    absl::StrAppend(&text_, name_, suffix, "{", labels, "} ", value, "\n");
  }
  const std::string& text() const { return text_; }

 private:
  std::string name_;
  std::string text_;
};

}  // namespace

void PluginMetrics::CountCall(CallKind kind, std::chrono::nanoseconds duration, bool failed) {
  Calls& calls = calls_[static_cast<size_t>(kind)];
  const double seconds = std::chrono::duration<double>(duration).count();
  ++calls.buckets[std::ranges::lower_bound(kBucketBounds, seconds) - kBucketBounds.begin()];
  calls.nanoseconds += duration.count();
  if (failed) ++calls.failures;
}

void PluginMetrics::SetName(const std::string& name) {
  const std::scoped_lock lock(mu_);
  name_ = name;
}

std::shared_ptr<PluginMetrics> MetricsRegistry::For(const std::string& file) {
  const std::scoped_lock lock(mu_);
  auto& metrics = by_file_[file];
  if (!metrics) {
    metrics = std::make_shared<PluginMetrics>();
    metrics->SetName(file);
  }
  return metrics;
}

std::string MetricsRegistry::PrometheusText() const {
  Family totals("calls_total", "counter", "Calls to the plugin.");
  Family failures("failures_total", "counter", "Calls that failed or timed out.");
  Family latency("call_duration_seconds", "histogram", "Time from a call's start to its end.");
  Family restarts("restarts_total", "counter", "Restarts after a crash or a freeze.");
  Family dropped("dropped_events_total", "counter", "Events dropped from a full queue.");

  const std::scoped_lock lock(mu_);
  for (const auto& [file, metrics] : by_file_) {
    const std::scoped_lock naming(metrics->mu_);
    const std::string plugin =
        PrometheusLabel("plugin", metrics->name_) + "," + PrometheusLabel("file", file);
    restarts.Add(plugin, metrics->restarts_.load());
    dropped.Add(plugin, metrics->dropped_events_.load());
    for (size_t kind = 0; kind < kKindLabels.size(); ++kind) {
      const PluginMetrics::Calls& calls = metrics->calls_[kind];
      if (calls.nanoseconds == 0) continue;
      const std::string labels = plugin + "," + PrometheusLabel("kind", kKindLabels[kind]);
      const auto& bounds = PluginMetrics::kBucketBounds;
      uint64_t count = 0;
      for (size_t i = 0; i < calls.buckets.size(); ++i) {
        count += calls.buckets[i];
        const std::string bound = i < bounds.size() ? absl::StrCat(bounds[i]) : "+Inf";
        latency.Add(labels + "," + PrometheusLabel("le", bound), count, "_bucket");
      }
      latency.Add(labels, absl::StrFormat("%.6f", static_cast<double>(calls.nanoseconds) / 1e9),
                  "_sum");
      latency.Add(labels, count, "_count");
      totals.Add(labels, count);
      failures.Add(labels, calls.failures.load());
    }
  }
  return absl::StrCat(totals.text(), failures.text(), latency.text(), restarts.text(),
                      dropped.text());
}

}  // namespace tau
