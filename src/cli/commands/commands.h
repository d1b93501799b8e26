#ifndef TAU_CLI_COMMANDS_COMMANDS_H_
#define TAU_CLI_COMMANDS_COMMANDS_H_

// Each of these adds one file's commands to tauctl.

#include "cli/command.h"

namespace tau::cli {

void AddChatCommand(Command root);
void AddRunCommands(Command root);      // run, call
void AddListCommands(Command root);     // tools, commands, views, docs
void AddPluginCommands(Command root);   // plugins, reload, plugin …
void AddSessionCommands(Command root);  // sessions …
void AddTraceCommand(Command root);
void AddLogsCommand(Command root);
void AddMcpCommand(Command root);
void AddDaemonCommands(Command root);     // web, status, stop, metrics, doctor
void AddReferenceCommands(Command root);  // For shell completion and the man page

}  // namespace tau::cli

#endif  // TAU_CLI_COMMANDS_COMMANDS_H_
