#include "config/vendors.h"

#include "absl/strings/match.h"
#include "base/text.h"

namespace tau {
namespace {

ProviderConfig Vendor(std::string name, std::string base_url, std::string key_variable,
                      std::string model, int context_window, const Compat& compat = {}) {
  return {.name = std::move(name),
          .base_url = std::move(base_url),
          .api_key_env = std::move(key_variable),
          .models = {{.id = std::move(model), .context_window = context_window, .compat = compat}},
          .compat = compat};
}

ProvidersConfig ListVendors() {
  ProviderConfig anthropic = Vendor("anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY",
                                    "claude-sonnet-4-6", 200'000);
  anthropic.api = ProviderApi::kAnthropic;
  return {
      .providers = {
          Vendor("openai", "https://api.openai.com/v1", "OPENAI_API_KEY", "gpt-5.2", 272'000,
                 {.max_tokens_field = "max_completion_tokens"}),
          anthropic,
          Vendor("openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY",
                 "openrouter/auto", 0),
          Vendor("deepseek", "https://api.deepseek.com", "DEEPSEEK_API_KEY", "deepseek-v4-flash",
                 1'000'000, {.requires_reasoning_content_for_tool_calls = true}),
          Vendor("gemini", "https://generativelanguage.googleapis.com/v1beta/openai",
                 "GEMINI_API_KEY", "gemini-flash-latest", 1'000'000),
          Vendor("groq", "https://api.groq.com/openai/v1", "GROQ_API_KEY", "openai/gpt-oss-120b",
                 131'072, {.max_tokens_field = "max_completion_tokens"}),
          Vendor("mistral", "https://api.mistral.ai/v1", "MISTRAL_API_KEY", "mistral-large-latest",
                 128'000,
                 {.requires_short_call_ids = true,
                  .requires_strict_roles = true,
                  .supports_stream_options = false}),
          Vendor("xai", "https://api.x.ai/v1", "XAI_API_KEY", "grok-4.3", 256'000),
          {.name = "ollama", .base_url = "http://localhost:11434/v1", .auth = ProviderAuth::kNone},
          {.name = "echo",
           .api = ProviderApi::kEcho,
           .auth = ProviderAuth::kNone,
           .models = {{.id = "echo"}}},
      }};
}

// The scheme, host and port.
string_view OriginOf(string_view url) {
  return url.substr(0, url.find('/', string_view("https://").size()));
}

const ProviderConfig* VendorAt(const std::string& base_url) {
  for (const ProviderConfig& vendor : Vendors().providers) {
    if (!base_url.empty() && OriginOf(vendor.base_url) == OriginOf(base_url)) return &vendor;
  }
  return nullptr;
}

}  // namespace

const ProvidersConfig& Vendors() {
  static const ProvidersConfig kVendors = ListVendors();
  return kVendors;
}

ProviderConfig VendorDefaults(const std::string& name, const std::string& type,
                              const std::string& base_url) {
  const ProviderConfig* named = Vendors().Find(name);
  const ProviderConfig* typed = Vendors().Find(type);
  // `openai` and `anthropic` are also the names of APIs that other vendors serve.
  const bool names_api =
      absl::EqualsIgnoreCase(type, "openai") || absl::EqualsIgnoreCase(type, "anthropic");
  const ProviderConfig* at_address = VendorAt(base_url);
  const ProviderConfig* vendor = at_address;
  if (vendor == nullptr)
    vendor = typed == nullptr || (names_api && named != nullptr) ? named : typed;

  ProviderConfig provider = vendor == nullptr ? ProviderConfig() : *vendor;
  if (vendor != named && at_address == nullptr && !base_url.empty()) {
    provider.api_key_env.clear();
    provider.models.clear();
  }
  if (names_api) provider.api = typed->api;
  if (!base_url.empty()) {
    provider.base_url = base_url;
    if (provider.api == ProviderApi::kEcho) provider.api = ProviderApi::kOpenAi;
  }
  // A server of the user's own may need no key.
  if (at_address == nullptr && !base_url.empty()) provider.auth = ProviderAuth::kKeyIfAny;
  provider.name = name;
  return provider;
}

}  // namespace tau
