#ifndef TAU_CLI_MCP_SERVER_H_
#define TAU_CLI_MCP_SERVER_H_

#include <map>
#include <set>
#include <stop_token>
#include <string>

#include "cli/context.h"
#include "cli/main_loop.h"
#include "cli/mcp/protocol.h"
#include "cli/mcp/tool_session.h"

namespace tau::cli::mcp {

// Answers one MCP client on standard input and output, a message a line. Requests run concurrently;
// one that is cancelled gets no answer. For one thread.
class Server {
 public:
  Server(const Context& context, ToolSession::Options options);

  // Returns when the input has ended or a signal asks.
  absl::Status Run();

 private:
  // Returns whether the input goes on.
  bool ReadInput();
  void HandleLine(string_view line);
  void HandleNotification(const Request& request);
  void HandleRequest(const Request& request);
  void RunToolRequest(const Request& request);
  void Listen(const Request& request);
  void AnnounceToolsChanged();
  void Send(const Json& message) const;

  const Context& context_;
  std::string partial_line_;
  bool skipping_line_ = false;
  bool initialized_ = false;
  // Both by the request's id.
  std::map<Json, std::stop_source> running_;
  std::set<Json> subscriptions_;
  MainLoop loop_;
  ToolSession session_;
};

}  // namespace tau::cli::mcp

#endif  // TAU_CLI_MCP_SERVER_H_
