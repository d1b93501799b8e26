#ifndef TAU_CLI_MCP_COMMAND_H_
#define TAU_CLI_MCP_COMMAND_H_

#include "cli/command.h"

namespace tau::cli {

void AddMcpCommand(Command root);

}  // namespace tau::cli

#endif  // TAU_CLI_MCP_COMMAND_H_
