#ifndef TAU_MODEL_ECHO_H_
#define TAU_MODEL_ECHO_H_

#include <memory>

#include "coordinator/model.h"
#include "model/selection.h"

namespace tau {

// Stands in for a model, so that hooks and tools can be tried with no key. For a prompt of the form
// `call TOOL {json}` it calls the tool and then reports the result. Otherwise it reports the
// request that it received.
std::shared_ptr<Model> NewEchoModel(Selection selection);

}  // namespace tau

#endif  // TAU_MODEL_ECHO_H_
