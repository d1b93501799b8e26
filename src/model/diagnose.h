#ifndef TAU_MODEL_DIAGNOSE_H_
#define TAU_MODEL_DIAGNOSE_H_

#include <stop_token>
#include <string>

#include "base/environment.h"
#include "base/protos.h"
#include "config/config.h"

namespace tau {

// Doctor's items on the provider that a session in `cwd` would use: the choice, the key, and
// whether it answers. It asks for the list of models, which costs nothing, and blocks for up to
// ten seconds.
api::Report DiagnoseProvider(const Config& config, const std::string& cwd,
                             const Environment& environment, std::stop_token stop = {});

}  // namespace tau

#endif  // TAU_MODEL_DIAGNOSE_H_
