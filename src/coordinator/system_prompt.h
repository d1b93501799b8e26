#ifndef TAU_COORDINATOR_SYSTEM_PROMPT_H_
#define TAU_COORDINATOR_SYSTEM_PROMPT_H_

#include <string>

#include "coordinator/notices.h"
#include "coordinator/toolset.h"

namespace tau {

// Each AGENTS.md from the root of the git repository down to `cwd`, or only that of `cwd` outside
// one, ready for the prompt. `warn` hears of a file that is left out.
std::string ReadProjectInstructions(const std::string& cwd, const NoticeSink& warn);

// The same arguments always give the same bytes, which providers' prompt caches rely on.
std::string BuildSystemPrompt(const Toolset& toolset, const std::string& cwd,
                              const std::string& project_instructions);

}  // namespace tau

#endif  // TAU_COORDINATOR_SYSTEM_PROMPT_H_
