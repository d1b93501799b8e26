#include "tools/builtins.h"

namespace tau {

std::vector<BuiltinTool> BuiltinTools(EventLoop& loop) {
  return {ReadTool(), WriteTool(), EditTool(), ShellTool(loop), DocsTool()};
}

}  // namespace tau
