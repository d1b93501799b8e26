#ifndef TAU_TOOLS_BUILTINS_H_
#define TAU_TOOLS_BUILTINS_H_

// The tools that run inside the daemon. Their names and arguments are a contract with guards, so
// each schema forbids any other key.

#include <vector>

#include "coordinator/builtin_tool.h"

namespace tau {

class EventLoop;

BuiltinTool ReadTool();
BuiltinTool WriteTool();
BuiltinTool EditTool();
BuiltinTool ShellTool(EventLoop& loop);
BuiltinTool DocsTool();

// All five. `loop` must outlive them.
std::vector<BuiltinTool> BuiltinTools(EventLoop& loop);

}  // namespace tau

#endif  // TAU_TOOLS_BUILTINS_H_
