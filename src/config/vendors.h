#ifndef TAU_CONFIG_VENDORS_H_
#define TAU_CONFIG_VENDORS_H_

#include <string>

#include "config/provider_config.h"

namespace tau {

// The providers that need no config, in the order in which their variables are tried.
const ProvidersConfig& Vendors();

// What a provider of config.yaml starts from: the settings of the vendor that its address, type or
// name points to. The vendor's key goes only to the vendor's address, or to a provider of its name.
ProviderConfig VendorDefaults(const std::string& name, const std::string& type,
                              const std::string& base_url);

}  // namespace tau

#endif  // TAU_CONFIG_VENDORS_H_
