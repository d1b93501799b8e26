#ifndef TAU_MODEL_SELECTION_H_
#define TAU_MODEL_SELECTION_H_

#include <string>
#include <vector>

#include "base/environment.h"
#include "base/status.h"
#include "config/provider_config.h"

namespace tau {

struct Selection {
  // One of the config's.
  const ProviderConfig* provider = nullptr;
  // Empty when nothing names one.
  std::string model;
  std::vector<std::string> notices;
};

// Completes `asked` as ModelCatalog::Choose describes.
absl::StatusOr<Selection> SelectModel(const ProvidersConfig& config, const ModelChoice& asked,
                                      const std::string& cwd, const Environment& environment);

// Whether the provider may serve without being named: it is configured or has a key, and has what
// it needs.
bool IsAvailable(const ProviderConfig& provider, const Environment& environment);

}  // namespace tau

#endif  // TAU_MODEL_SELECTION_H_
