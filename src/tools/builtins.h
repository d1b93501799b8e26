#ifndef TAU_TOOLS_BUILTINS_H_
#define TAU_TOOLS_BUILTINS_H_

#include <vector>

#include "coordinator/builtin_tool.h"

namespace tau {

class EventLoop;

// read, write, edit, shell and docs. `loop` must outlive them.
std::vector<BuiltinTool> BuiltinTools(EventLoop& loop);

}  // namespace tau

#endif  // TAU_TOOLS_BUILTINS_H_
