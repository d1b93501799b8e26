#include "cli/mcp/tool_session.h"

#include <algorithm>
#include <utility>

#include "cli/present.h"

namespace tau::cli::mcp {

ToolSession::ToolSession(const Context& context, MainLoop& loop, Options options,
                         std::function<void()> tools_changed)
    : context_(context),
      loop_(loop),
      options_(std::move(options)),
      tools_changed_(std::move(tools_changed)) {}

absl::Status ToolSession::Open() {
  if (attachment_) return absl::OkStatus();
  TAU_ASSIGN_OR_RETURN(Client client, context_.Connect());
  const auto listener = [this](absl::StatusOr<api::Event> event) {
    loop_.Post([this, event = std::move(event)] { Handle(event); });
  };
  TAU_ASSIGN_OR_RETURN(attachment_, Attachment::Open(client, options_.attach, listener));
  if (std::exchange(client_, std::make_unique<Client>(std::move(client)))) tools_changed_();
  return absl::OkStatus();
}

void ToolSession::Close() {
  // If this fails, the daemon has gone, and the session with it.
  if (attachment_) client_->Call(rpc::kDetach, attachment_->Leave("quit")).IgnoreError();
}

void ToolSession::Handle(const absl::StatusOr<api::Event>& event) {
  if (!event.ok()) {
    attachment_.reset();
  } else if (event->has_notice()) {
    context_.err.Print(NoticeLines(event->notice(), context_.err.width()));
  } else if (event->has_plugins_changed() || event->has_snapshot()) {
    tools_changed_();
  }
}

void ToolSession::List(std::stop_token stop, Done<api::ListToolsResponse> done) {
  if (const absl::Status opened = Open(); !opened.ok()) {
    done(opened);
    return;
  }
  api::ListRequest request;
  request.set_session_id(attachment_->session_id());
  const auto filter = [this, done = std::move(done)](absl::StatusOr<api::ListToolsResponse> list) {
    if (list.ok() && !options_.builtins) {
      auto& tools = *list->mutable_tools();
      const auto is_builtin = [](const api::Tool& tool) { return tool.plugin().empty(); };
      tools.erase(std::remove_if(tools.begin(), tools.end(), is_builtin), tools.end());
    }
    done(list);
  };
  loop_.Call(*client_, rpc::kListTools, std::move(request), filter, {.stop = std::move(stop)});
}

void ToolSession::Call(std::string name, std::string arguments, std::stop_token stop,
                       Done<api::Message> done) {
  auto call = [this, name = std::move(name), arguments = std::move(arguments), stop,
               done = std::move(done)](const absl::StatusOr<api::ListToolsResponse>& list) {
    if (!list.ok() || !attachment_) {
      done(list.ok() ? absl::UnavailableError("taud has stopped") : list.status());
      return;
    }
    const auto tool = std::find_if(list->tools().begin(), list->tools().end(),
                                   [&](const api::Tool& each) { return each.name() == name; });
    if (tool == list->tools().end()) {
      done(absl::NotFoundError("Unknown tool: " + name));
      return;
    }
    // By id, so that a reload cannot hand the name to another tool meanwhile.
    api::CallToolRequest request;
    request.set_session_id(attachment_->session_id());
    request.set_tool(tool->id());
    request.set_arguments(arguments);
    loop_.Call(*client_, rpc::kCallTool, std::move(request), done, {.stop = stop});
  };
  List(std::move(stop), std::move(call));
}

}  // namespace tau::cli::mcp
