#include "cli/commands/commands.h"
#include "cli/mcp/server.h"
#include "cli/session_flags.h"

namespace tau::cli {

void AddMcpCommand(Command root) {
  Command command = root.Add("mcp", "Serve the plugins' tools to an MCP client, through the hooks");
  auto& flags = command.Keep<SessionFlags>();
  auto& options = command.Keep<mcp::ToolSession::Options>();
  command.Flag("--builtins", options.builtins, "Also serve the built-in tools, such as shell");
  flags.AddExtensionFlags(command);
  command
      .Footer(R"(It speaks MCP on standard input and output. In the client's config:
  {"mcpServers": {"tau": {"command": "tauctl", "args": ["mcp"]}}})")
      .Run([&](const Context& context) -> absl::Status {
        TAU_ASSIGN_OR_RETURN(options.attach, flags.ToRequest(context, /*ephemeral=*/true));
        return mcp::Server(context, options).Run();
      });
}

}  // namespace tau::cli
