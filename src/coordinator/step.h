#ifndef TAU_COORDINATOR_STEP_H_
#define TAU_COORDINATOR_STEP_H_

#include <memory>
#include <stop_token>

#include "coordinator/conversation.h"
#include "coordinator/dependencies.h"
#include "coordinator/dispatcher.h"
#include "coordinator/toolset.h"
#include "coordinator/trace.h"

namespace tau {

// What one model call and its tool calls work with. Its tools stay the same throughout, whatever is
// reloaded meanwhile.
struct Step {
  const Dependencies& dependencies;
  const Workplace& workplace;
  Conversation& conversation;
  TraceRecorder& trace;
  std::stop_token stop;
  Dispatcher dispatcher;
  std::shared_ptr<const Toolset> toolset;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_STEP_H_
