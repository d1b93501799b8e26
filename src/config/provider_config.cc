#include "config/provider_config.h"

#include <algorithm>

#include "absl/strings/match.h"

namespace tau {

ModelConfig ProviderConfig::Model(const std::string& id) const {
  const auto found = std::ranges::find(models, id, &ModelConfig::id);
  return found == models.end() ? ModelConfig{.id = id, .compat = compat} : *found;
}

bool ProviderConfig::Lists(const std::string& id) const {
  return std::ranges::find(models, id, &ModelConfig::id) != models.end();
}

const ProviderConfig* ProvidersConfig::Find(const std::string& name) const {
  const auto found = std::ranges::find_if(providers, [&](const ProviderConfig& provider) {
    return absl::EqualsIgnoreCase(provider.name, name);
  });
  return found == providers.end() ? nullptr : &*found;
}

}  // namespace tau
