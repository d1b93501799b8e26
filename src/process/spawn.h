#ifndef TAU_PROCESS_SPAWN_H_
#define TAU_PROCESS_SPAWN_H_

#include <sys/types.h>

#include <array>
#include <string>

#include "base/status.h"

namespace tau {

// Runs `executable` with no arguments and no environment. It gets `descriptors` as 0 to 3, and no
// others; each must be above 3 here. The caller reaps the process.
absl::StatusOr<pid_t> Spawn(const std::string& executable, std::array<int, 4> descriptors);

}  // namespace tau

#endif  // TAU_PROCESS_SPAWN_H_
