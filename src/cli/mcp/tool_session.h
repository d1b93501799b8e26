#ifndef TAU_CLI_MCP_TOOL_SESSION_H_
#define TAU_CLI_MCP_TOOL_SESSION_H_

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "cli/attachment.h"
#include "cli/context.h"
#include "cli/main_loop.h"

namespace tau::cli::mcp {

// The daemon's session in which an MCP client's calls run. The client may outlive the daemon, so a
// call that finds the session gone opens another. For the loop's thread, where callbacks run too.
class ToolSession {
 public:
  template <typename T>
  using Done = std::function<void(const absl::StatusOr<T>&)>;

  struct Options {
    api::AttachRequest attach;
    bool builtins = false;
  };

  ToolSession(const Context& context, MainLoop& loop, Options options,
              std::function<void()> tools_changed);

  // Blocks while the daemon starts. Does nothing if the session is open.
  absl::Status Open();
  void Close();

  void List(std::stop_token stop, Done<api::ListToolsResponse> done);
  // NotFound for a tool that List does not offer.
  void Call(std::string name, std::string arguments, std::stop_token stop, Done<api::Message> done);

 private:
  void Handle(const absl::StatusOr<api::Event>& event);

  const Context& context_;
  MainLoop& loop_;
  const Options options_;
  const std::function<void()> tools_changed_;
  std::unique_ptr<Client> client_;
  std::unique_ptr<Attachment> attachment_;
};

}  // namespace tau::cli::mcp

#endif  // TAU_CLI_MCP_TOOL_SESSION_H_
