#ifndef TAU_COORDINATOR_BUILTIN_TOOL_H_
#define TAU_COORDINATOR_BUILTIN_TOOL_H_

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "coordinator/plugin.h"

namespace tau {

// Every result is cut to this, and says so, before hooks see it. A tool that knows better which
// part to keep stays within it by itself, its own note included.
inline constexpr size_t kMaxResultLines = 2000;
inline constexpr size_t kMaxResultBytes = size_t{50} * 1024;

struct ToolContext {
  const Workplace& workplace;
  const PluginList& plugins;
  std::stop_token stop;
  // Takes output as it comes, as valid UTF-8. Call it from one thread at a time, and not after Run.
  std::function<void(string_view)> on_output;
};

// A tool that runs inside the daemon. Thread-safe.
struct BuiltinTool {
  wire::ToolDefinition definition;
  // For the system prompt: a line in the list of tools, and advice.
  std::string prompt_snippet;
  std::vector<std::string> prompt_guidelines;
  // Calls of such tools in one reply run one after another.
  bool sequential = false;
  // Blocks. `arguments` is a JSON object that fits the schema. A failure is a result with
  // `is_error`, worded so that the model can act on it. The content need not be valid UTF-8.
  std::function<wire::RunToolResponse(const std::string& arguments, const ToolContext&)> run;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_BUILTIN_TOOL_H_
