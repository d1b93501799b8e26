#ifndef TAU_CONFIG_PROVIDERS_SECTION_H_
#define TAU_CONFIG_PROVIDERS_SECTION_H_

#include "config/provider_config.h"
#include "config/section.h"

namespace tau {

// Reads `default_provider` and `default_model`.
ModelChoice ReadModelChoice(Section& root);

// Reads those and `providers`, and adds the vendors.
ProvidersConfig ReadProviders(Section& root);

// Applies auth.yaml.
void ReadSavedKeys(Section& root, ProvidersConfig& config);

}  // namespace tau

#endif  // TAU_CONFIG_PROVIDERS_SECTION_H_
