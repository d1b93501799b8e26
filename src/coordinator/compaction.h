#ifndef TAU_COORDINATOR_COMPACTION_H_
#define TAU_COORDINATOR_COMPACTION_H_

#include <string>

#include "coordinator/step.h"

namespace tau {

// Whether the context has grown past the threshold of the model's window.
bool NeedsCompaction(const Step& step, const Model& model);

// Has the older part of the context summarised, and adds the summary to the history, from which
// nothing is removed. `reason` is manual, threshold or overflow; `focus` is the user's wish for the
// summary. Returns a line that says what was done.
//
// Aborted means that a plugin suppressed it, and NotFound that there is nothing to summarise.
absl::StatusOr<std::string> Compact(const Step& step, Model& model, const std::string& reason,
                                    const std::string& focus);

}  // namespace tau

#endif  // TAU_COORDINATOR_COMPACTION_H_
