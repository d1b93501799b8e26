#ifndef TAU_CONFIG_CONFIG_H_
#define TAU_CONFIG_CONFIG_H_

// The settings of config.yaml, with defaults filled in.

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "base/environment.h"
#include "base/status.h"
#include "config/provider_config.h"

namespace tau {

struct SandboxConfig {
  // Absolute.
  std::vector<std::string> read;
  std::vector<std::string> write;
  bool network = false;
  // The names of the variables that are granted.
  std::vector<std::string> env;
  // 0 is no limit.
  uint64_t memory_bytes = 0;
};

// One entry of host.plugins, over the defaults of host.
struct PluginSettings {
  bool enabled = true;
  // on_failure: block or skip. When unset, the plugin's `guard` capability decides.
  std::optional<bool> block_on_failure;
  // reload: stop_first.
  bool stop_first = false;
  // scope: session.
  bool per_session = false;
  // When unset, binaries are copied, and scripts and links are not.
  std::optional<bool> private_copy;
  // In lower case.
  std::string sha256;
  std::optional<SandboxConfig> sandbox;
  absl::Duration start_timeout = absl::Seconds(60);
  absl::Duration event_timeout = absl::Seconds(10);
  absl::Duration tool_timeout = absl::Seconds(30);
  // The entry sets tool_timeout itself.
  bool own_tool_timeout = false;
};

struct HostConfig {
  const PluginSettings& For(const std::string& file) const {
    const auto found = plugins.find(file);
    return found == plugins.end() ? defaults : found->second;
  }

  // Absolute.
  std::string plugins_dir;
  // Empty for the interpreter that was installed with taud.
  std::string python;
  bool watch = false;
  int max_views_per_plugin = 5;
  // Model calls in one turn.
  int max_steps = 200;
  // Keep in traces the text that a plugin took out of a result.
  bool trace_redacted_text = false;
  // How long a session of `chat` or the page stays open with no client.
  absl::Duration session_linger = absl::Minutes(10);
  // How often each plugin's health is checked.
  absl::Duration health_interval = absl::Seconds(30);
  PluginSettings defaults;
  // By file name.
  std::map<std::string, PluginSettings> plugins;
};

struct CompactionConfig {
  bool enabled = true;
  double threshold_ratio = 0.75;
  double target_ratio = 0.35;
  std::string model;
};

struct Config {
  // What GetConfig answers from the YAML, as JSON: the plugin's block for the empty key, else the
  // key taken whole, else as a dotted path.
  std::optional<std::string> PluginValue(const std::string& plugin, const std::string& key) const;

  HostConfig host;
  CompactionConfig auto_compact;
  bool show_reasoning = false;
  ProvidersConfig models;
  // Each plugins.<name> block, as JSON.
  std::map<std::string, std::string> plugin_blocks;
  // Unknown keys and the like, each with its file and line.
  std::vector<std::string> warnings;
};

// Reads config.yaml and auth.yaml; neither need exist. An error names the file and the line.
absl::StatusOr<Config> LoadConfig(const std::string& config_dir, const Environment& environment);

// The config in force. Thread-safe.
class CurrentConfig {
 public:
  explicit CurrentConfig(Config config) { Set(std::move(config)); }

  std::shared_ptr<const Config> Get() const {
    const std::scoped_lock lock(mu_);
    return config_;
  }
  void Set(Config config) {
    const std::scoped_lock lock(mu_);
    config_ = std::make_shared<const Config>(std::move(config));
  }

 private:
  mutable std::mutex mu_;
  std::shared_ptr<const Config> config_;
};

}  // namespace tau

#endif  // TAU_CONFIG_CONFIG_H_
