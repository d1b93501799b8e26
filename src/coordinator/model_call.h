#ifndef TAU_COORDINATOR_MODEL_CALL_H_
#define TAU_COORDINATOR_MODEL_CALL_H_

#include <string>

#include "coordinator/step.h"

namespace tau {

struct ModelCall {
  Model& model;
  std::string system_prompt;
  Context context;
  // A reply of the conversation offers the tools and streams. A compaction's does neither.
  bool in_conversation = true;
};

// Passes the request through `context` and `before_llm_call`, and blocks for the reply, which has
// not been stored yet. If the step is cancelled after some text has come, that is the reply, with
// the finish reason `cancelled`.
//
// Aborted means that a plugin suppressed the call, and OutOfRange that the context overflowed.
absl::StatusOr<api::Message> CallModel(const Step& step, ModelCall call);

}  // namespace tau

#endif  // TAU_COORDINATOR_MODEL_CALL_H_
