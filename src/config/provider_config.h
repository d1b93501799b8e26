#ifndef TAU_CONFIG_PROVIDER_CONFIG_H_
#define TAU_CONFIG_PROVIDER_CONFIG_H_

// What the config says of providers and models, over what we know of each vendor.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "base/status.h"

namespace tau {

// In dollars per million tokens. A cache price of 0 stands for the input price.
struct Prices {
  double input = 0;
  double output = 0;
  double cache_read = 0;
  double cache_write = 0;
};

// The ways in which servers of one API differ.
struct Compat {
  std::string max_tokens_field = "max_tokens";
  // A JSON object, merged over the request.
  std::string extra_body = "{}";
  // When unset, reasoning goes back to a provider that sent it as `reasoning_content`.
  std::optional<bool> requires_reasoning_content_for_tool_calls;
  bool requires_reasoning_content_on_assistant_messages = false;
  bool requires_assistant_content_for_tool_calls = false;
  // Call ids are nine letters or digits.
  bool requires_short_call_ids = false;
  // A system message comes only first, and a user message never follows a tool result.
  bool requires_strict_roles = false;
  bool supports_stream_options = true;
  // For the Anthropic API.
  bool supports_prompt_caching = true;
  // For the Anthropic API: `adaptive` or `budget`. Otherwise the model's id decides.
  std::string thinking_format;
};

struct ModelConfig {
  std::string id;
  int context_window = 0;
  int max_tokens = 0;
  std::optional<double> temperature;
  std::string reasoning_effort;
  Prices cost;
  Compat compat;
};

enum class ProviderApi { kOpenAi, kAnthropic, kEcho };

enum class ProviderAuth { kNone, kKeyIfAny, kApiKey, kOAuth };

// It may hold secrets: in the keys, the headers and the address.
struct ProviderConfig {
  // The listed model, or else one with the provider's defaults.
  ModelConfig Model(const std::string& id) const;
  bool Lists(const std::string& id) const;

  std::string name;
  ProviderApi api = ProviderApi::kOpenAi;
  std::string base_url;
  ProviderAuth auth = ProviderAuth::kApiKey;
  // Where the key comes from, in this order: config.yaml, a variable, auth.yaml.
  std::string api_key;
  std::string api_key_env;
  std::string saved_key;
  std::map<std::string, std::string> headers;
  // Header names, each with the variable that holds its value.
  std::map<std::string, std::string> header_variables;
  absl::Duration idle_timeout = absl::Minutes(5);
  int max_attempts = 4;
  // Before the second attempt. It doubles for each later one.
  absl::Duration retry_delay = absl::Seconds(1);
  // The first is the default.
  std::vector<ModelConfig> models;
  Compat compat;
  // It is in config.yaml, and not only a vendor that we know.
  bool configured = false;
  // auth.yaml disables it, so it serves only when it is named.
  bool disabled = false;
};

// Either may be empty.
struct ModelChoice {
  std::string provider;
  std::string model;
};

struct ProvidersConfig {
  // Null when there is none. Letter case does not count.
  const ProviderConfig* Find(const std::string& name) const;

  ModelChoice defaults;
  // Those of config.yaml, then the other vendors, then `echo`.
  std::vector<ProviderConfig> providers;
};

struct ProjectConfig {
  ModelChoice defaults;
  std::vector<std::string> warnings;
};

// Reads a project's .tau.yaml, which need not exist. Anyone may have written it, so it can name a
// provider and a model and nothing else.
absl::StatusOr<ProjectConfig> LoadProjectConfig(const std::string& path);

}  // namespace tau

#endif  // TAU_CONFIG_PROVIDER_CONFIG_H_
