#ifndef TAU_CONFIG_PROVIDER_CONFIG_H_
#define TAU_CONFIG_PROVIDER_CONFIG_H_

namespace tau {

struct ProvidersConfig {};

}  // namespace tau

#endif  // TAU_CONFIG_PROVIDER_CONFIG_H_
