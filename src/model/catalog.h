#ifndef TAU_MODEL_CATALOG_H_
#define TAU_MODEL_CATALOG_H_

#include <memory>

#include "config/config.h"
#include "coordinator/model.h"

namespace tau {

// The providers of `config`, which must outlive the catalog. A model keeps the settings that it was
// chosen with, and may outlive both. All its models share one pool of connections.
std::unique_ptr<ModelCatalog> NewModelCatalog(const CurrentConfig& config);

}  // namespace tau

#endif  // TAU_MODEL_CATALOG_H_
