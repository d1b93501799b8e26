#include "model/echo.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/ids.h"

namespace tau {
namespace {

constexpr size_t kMessagesShown = 20;
// Its earlier reports are in the history too; shown whole, each would be twice the last.
constexpr size_t kOwnReplyBytesShown = 60;

// A Markdown code block that nothing in `text` can close.
std::string Fenced(string_view text) {
  size_t longest = 2;
  size_t run = 0;
  for (const char c : text) longest = std::max(longest, run = c == '`' ? run + 1 : 0);
  const std::string fence(longest + 1, '`');
  return absl::StrCat(fence, "\n", absl::StripTrailingAsciiWhitespace(text), "\n", fence, "\n");
}

std::string DescribeMessage(const api::Message& message) {
  const std::string& content = message.content();
  std::string line = absl::StrCat(message.role(), message.is_error() ? " (error):" : ":");
  if (!content.empty()) {
    absl::StrAppend(&line, " ",
                    message.role() == "assistant" && !message.provider().empty()
                        ? PrintableLine(Abbreviate(content, kOwnReplyBytesShown))
                        : content);
  }
  for (const api::ToolCall& call : message.tool_calls()) {
    absl::StrAppend(&line, " [call ", call.name(), " ", call.arguments(), "]");
  }
  return line;
}

std::string DescribeRequest(const ModelRequest& request) {
  const size_t hidden = request.messages.size() - std::min(request.messages.size(), kMessagesShown);
  std::string messages = hidden > 0 ? absl::StrCat("(", hidden, " earlier)\n") : "";
  for (size_t i = hidden; i < request.messages.size(); ++i) {
    absl::StrAppend(&messages, DescribeMessage(*request.messages[i]), "\n");
  }
  std::vector<std::string> tools;
  if (request.tools != nullptr) {
    for (const api::Tool& tool : *request.tools) tools.push_back(tool.name());
  }
  std::vector<std::string> headers;
  headers.reserve(request.added_headers.size());
  for (const auto& [name, value] : request.added_headers) headers.push_back(name);
  const auto list = [](const std::vector<std::string>& names) {
    return names.empty() ? "none" : absl::StrJoin(names, ", ");
  };
  return absl::StrCat("A model would have received this request.\n\nSystem prompt:\n",
                      Fenced(request.system_prompt), "\nMessages:\n", Fenced(messages),
                      "\n- Model: ", request.model, "\n- Tools: ", list(tools),
                      "\n- Added headers: ", list(headers),
                      "\n\nTo run a tool, send `call TOOL {json}`.");
}

// Reads `call TOOL {json}`. The arguments may be left out, and are passed on as they are.
bool ParseCallPrompt(string_view prompt, api::ToolCall& call) {
  prompt = absl::StripAsciiWhitespace(prompt);
  if (!absl::ConsumePrefix(&prompt, "call ")) return false;
  prompt = absl::StripLeadingAsciiWhitespace(prompt);
  const string_view name = prompt.substr(0, prompt.find_first_of(" \t\r\n{"));
  const string_view arguments = absl::StripAsciiWhitespace(prompt.substr(name.size()));
  if (name.empty() || (!arguments.empty() && arguments.front() != '{')) return false;
  call.set_id(NewCallId());
  call.set_name(std::string(name));
  call.set_arguments(arguments.empty() ? "{}" : std::string(arguments));
  return true;
}

api::Message EchoReply(const ModelRequest& request) {
  // What is new follows its last reply. Hooks may have added messages after the prompt.
  const auto news =
      std::find_if(request.messages.rbegin(), request.messages.rend(),
                   [](const MessagePtr& message) {
                     return message->role() == "assistant" && !message->provider().empty();
                   })
          .base();
  api::Message reply;
  for (auto message = news; message != request.messages.end(); ++message) {
    const api::Message& next = **message;
    if (next.role() == "tool") {
      absl::StrAppend(reply.mutable_content(), reply.content().empty() ? "" : "\n", "The tool ",
                      next.tool_name(), next.is_error() ? " failed:\n" : " returned:\n",
                      Fenced(next.content()));
    } else if (next.role() == "user") {
      // After a turn that was cancelled or failed, only the latest prompt counts.
      if (next.turn() > 0) reply.Clear();
      if (api::ToolCall call; ParseCallPrompt(next.content(), call)) *reply.add_tool_calls() = call;
    }
  }
  absl::StripTrailingAsciiWhitespace(reply.mutable_content());
  if (reply.content().empty() && reply.tool_calls().empty()) {
    reply.set_content(DescribeRequest(request));
  }
  return reply;
}

class EchoModel : public Model {
 public:
  explicit EchoModel(Selection selection)
      : info_{.provider = selection.provider->name,
              .id = selection.model,
              .context_window = selection.provider->Model(selection.model).context_window,
              .notices = std::move(selection.notices)} {
    info_.notices.emplace_back(
        "The echo provider is not a model: it only shows what one would receive. For a real one, "
        "set a key such as OPENAI_API_KEY or ANTHROPIC_API_KEY, or see `tauctl docs "
        "providers.md`.");
  }

  const ModelInfo& info() const override { return info_; }

  absl::StatusOr<api::Message> Complete(const ModelRequest& request, const ModelListener& listener,
                                        std::stop_token stop) override {
    if (stop.stop_requested()) return absl::CancelledError("cancelled");
    api::Message reply = EchoReply(request);
    reply.set_role("assistant");
    reply.set_provider(info_.provider);
    reply.set_model(request.model);
    reply.set_finish_reason(reply.tool_calls().empty() ? "stop" : "tool_calls");
    if (listener.on_text && !reply.content().empty()) listener.on_text(reply.content());
    return reply;
  }

  double Cost(const api::Usage& /*usage*/) const override { return 0; }

 private:
  ModelInfo info_;
};

}  // namespace

std::shared_ptr<Model> NewEchoModel(Selection selection) {
  return std::make_shared<EchoModel>(std::move(selection));
}

}  // namespace tau
