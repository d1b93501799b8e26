#include "config/providers_section.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "config/vendors.h"

namespace tau {
namespace {

bool IsMadeOf(string_view text, string_view punctuation) {
  return !text.empty() && std::ranges::all_of(text, [&](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains(punctuation, c);
  });
}

// The NAME of `$NAME` or `${NAME}`; otherwise empty.
std::string VariableIn(string_view text) {
  if (!absl::ConsumePrefix(&text, "$")) return "";
  if (absl::ConsumePrefix(&text, "{") && !absl::ConsumeSuffix(&text, "}")) return "";
  return IsMadeOf(text, "_") ? std::string(text) : "";
}

// Calls read(section, name) for each item of a list, or of a map that is keyed by name.
template <typename Reader>
void ReadNamed(Section& parent, string_view key, string_view name_key, Reader read) {
  const YamlNode* node = parent.Find(key);
  if (node == nullptr) return;
  if (!node->text.empty()) parent.Reject(key, "must be a list, or a block keyed by name.");
  std::set<std::string> names;
  for (YamlNode::Entry entry : node->entries) {
    if (entry.key.empty() && !entry.value->text.empty()) {
      // A list may hold bare names.
      entry.key = entry.value->text;
      entry.value = std::make_shared<const YamlNode>(YamlNode{.line = entry.line});
    }
    Section section = parent.Child(key, entry);
    std::string name = entry.key;
    section.Read(name_key, name);
    if (name.empty()) section.Reject(name_key, "is missing.");
    if (!names.insert(name).second) {
      section.Reject(name_key, absl::StrCat("`", name, "` appears twice; keep one."));
    }
    read(section, name);
    section.Finish();
  }
}

void ReadCompatKeys(Section& section, Compat& compat, std::string& effort) {
  section.Read("max_tokens_field", compat.max_tokens_field);
  section.Read("requires_reasoning_content_for_tool_calls",
               compat.requires_reasoning_content_for_tool_calls);
  section.Read("requires_reasoning_content_on_assistant_messages",
               compat.requires_reasoning_content_on_assistant_messages);
  section.Read("requires_assistant_content_for_tool_calls",
               compat.requires_assistant_content_for_tool_calls);
  section.Read("requires_short_call_ids", compat.requires_short_call_ids);
  section.Read("requires_strict_roles", compat.requires_strict_roles);
  section.Read("supports_stream_options", compat.supports_stream_options);
  section.Read("supports_prompt_caching", compat.supports_prompt_caching);
  section.Read("thinking_format", compat.thinking_format);
  if (const Section extra = section.Child("extra_body"); !extra.entries().empty()) {
    Json body = ParseJson(compat.extra_body).value_or(Json::object());
    for (const YamlNode::Entry& entry : extra.entries()) body[entry.key] = YamlToJson(*entry.value);
    compat.extra_body = DumpJson(body);
  }
  section.Child("reasoning_effort_map").Read(std::string(effort), effort);
  section.Ignore({"supports_developer_role", "supports_reasoning_effort", "supports_tool_choice"});
}

// The keys may sit in `compat`, or beside it. They may rename the reasoning effort.
void ReadCompat(Section& owner, Compat& compat, std::string& effort) {
  Section section = owner.Child("compat");
  ReadCompatKeys(section, compat, effort);
  section.Finish();
  ReadCompatKeys(owner, compat, effort);
}

ModelConfig ReadModel(Section& section, const std::string& id, const Compat& compat) {
  ModelConfig model{.id = id, .compat = compat};
  section.Read("context_window", model.context_window);
  section.Read("max_tokens", model.max_tokens);
  section.Read("default_max_tokens", model.max_tokens);
  section.Read("temperature", model.temperature);
  section.Read("reasoning_effort", model.reasoning_effort);
  ReadCompat(section, model.compat, model.reasoning_effort);
  if (model.reasoning_effort == "off" || model.reasoning_effort == "auto") {
    model.reasoning_effort.clear();
  }
  Section cost = section.Child("cost");
  cost.Read("input", model.cost.input);
  cost.Read("output", model.cost.output);
  cost.Read("cache_read", model.cost.cache_read);
  cost.Read("cache_write", model.cost.cache_write);
  cost.Finish();
  section.Ignore({"name", "url", "input", "reasoning", "can_reason", "reasoning_efforts",
                  "reasoning_budget_max", "thinking"});
  return model;
}

// Messages from here never quote a value, which may be a key in the wrong place.
void ReadKeySource(Section& section, ProviderConfig& provider) {
  std::string key;
  std::string variable;
  section.Read("api_key", key);
  section.Read("api_key_env", variable);
  if (key.starts_with('$')) {
    if (VariableIn(key).empty()) section.Reject("api_key", "must be written $NAME or ${NAME}.");
    if (variable.empty()) variable = key;
  } else if (!key.empty()) {
    provider.api_key = key;
  }
  if (!variable.empty()) {
    provider.api_key_env = IsMadeOf(variable, "_") ? variable : VariableIn(variable);
    if (provider.api_key_env.empty()) {
      section.Reject("api_key_env", "must name a variable. A key itself goes in auth.api_key.");
    }
  }
  if (!key.empty() || !variable.empty()) provider.auth = ProviderAuth::kApiKey;
}

void ReadAuth(Section& section, ProviderConfig& provider) {
  Section auth = section.Child("auth");
  ReadKeySource(auth, provider);
  ReadKeySource(section, provider);
  const std::string type = auth.Choice("type", {"api_key", "none", "oauth_pkce"});
  if (type == "api_key") provider.auth = ProviderAuth::kApiKey;
  if (type == "oauth_pkce") provider.auth = ProviderAuth::kOAuth;
  if (type == "none") provider.auth = ProviderAuth::kNone;
  auth.Ignore({"authorize_url", "token_url", "client_id", "idp", "token_auth_method"});
  auth.Finish();
}

void ReadHeaders(const Section& headers, ProviderConfig& provider) {
  for (const YamlNode::Entry& entry : headers.entries()) {
    const std::string value(absl::StripAsciiWhitespace(entry.value->text));
    if (!IsMadeOf(entry.key, "!#$%&'*+-.^_`|~") || !entry.value->entries.empty() ||
        std::ranges::any_of(value, absl::ascii_iscntrl)) {
      headers.findings().Fail(entry.line,
                              "a header is a name without spaces, and a value on one line.");
    } else if (const std::string variable = VariableIn(value); !variable.empty()) {
      provider.header_variables[entry.key] = variable;
    } else {
      provider.headers[entry.key] = value;
    }
  }
}

ProviderConfig ReadProvider(Section& section, const std::string& name) {
  std::string type;
  std::string base_url;
  std::string api;
  section.Read("type", type);
  section.Read("base_url", base_url);
  section.Read("api", api);
  ProviderConfig provider = VendorDefaults(name, type, base_url);
  provider.configured = true;
  if (absl::StartsWith(api, "anthropic")) provider.api = ProviderApi::kAnthropic;
  if (provider.api != ProviderApi::kEcho &&
      !absl::StartsWithIgnoreCase(provider.base_url, "http://") &&
      !absl::StartsWithIgnoreCase(provider.base_url, "https://")) {
    section.Reject("base_url", "must be an address that starts with https:// or http://.");
  }
  ReadAuth(section, provider);
  ReadHeaders(section.Child("headers"), provider);
  section.Read("idle_timeout", provider.idle_timeout);
  section.Read("max_attempts", provider.max_attempts);
  section.Read("retry_delay", provider.retry_delay);
  std::string no_effort;
  ReadCompat(section, provider.compat, no_effort);

  std::vector<ModelConfig> models;
  ReadNamed(section, "models", "id", [&](Section& model, const std::string& id) {
    models.push_back(ReadModel(model, id, provider.compat));
  });
  for (ModelConfig& vendors_model : provider.models) vendors_model.compat = provider.compat;
  if (!models.empty()) provider.models = std::move(models);
  return provider;
}

}  // namespace

ModelChoice ReadModelChoice(Section& root) {
  ModelChoice choice;
  root.Read("default_provider", choice.provider);
  root.Read("default_model", choice.model);
  return choice;
}

ProvidersConfig ReadProviders(Section& root) {
  ProvidersConfig config{.defaults = ReadModelChoice(root)};
  ReadNamed(root, "providers", "name", [&](Section& section, const std::string& name) {
    config.providers.push_back(ReadProvider(section, name));
  });
  for (const ProviderConfig& vendor : Vendors().providers) {
    if (config.Find(vendor.name) == nullptr) config.providers.push_back(vendor);
  }
  return config;
}

void ReadSavedKeys(Section& root, ProvidersConfig& config) {
  std::map<std::string, std::string> keys;
  const Section saved = root.Child("api_keys");
  for (const YamlNode::Entry& entry : saved.entries()) {
    keys[absl::AsciiStrToLower(entry.key)] = entry.value->text;
  }
  std::vector<std::string> names;
  root.Read("disabled", names);
  std::set<std::string> disabled;
  for (const std::string& name : names) disabled.insert(absl::AsciiStrToLower(name));
  for (ProviderConfig& provider : config.providers) {
    const std::string name = absl::AsciiStrToLower(provider.name);
    provider.saved_key = keys[name];
    provider.disabled = disabled.contains(name);
  }
}

}  // namespace tau
