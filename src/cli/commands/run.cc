#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "cli/batch_session.h"
#include "cli/commands/commands.h"
#include "cli/present.h"
#include "cli/session_flags.h"
#include "render/view.h"

namespace tau::cli {
namespace {

struct RunOptions {
  std::vector<std::string> words;
  SessionFlags session;
};

struct CallOptions {
  std::string tool;
  std::string arguments = "{}";
  SessionFlags session;
};

void PrintCommandResult(const Context& context, const api::SubmitResponse& reply) {
  if (context.json) {
    if (!reply.turn() || !reply.output().empty() || reply.has_view()) {
      context.out.PrintJsonLine(reply, "command_result");
    }
    return;
  }
  context.out.Print(reply.output());
  if (reply.has_view()) {
    context.out.Print(render::RenderView(reply.view(), context.out.panel_width()));
  }
}

absl::Status RunPrompt(const Context& context, const RunOptions& options) {
  api::SubmitRequest submit;
  submit.set_text(ArgumentOrStdin(absl::StrJoin(options.words, " ")));
  if (absl::StripAsciiWhitespace(submit.text()).empty()) {
    return absl::InvalidArgumentError(
        "the prompt is empty. Give it as TEXT, or give - and pipe it in.");
  }
  const bool is_command = LooksLikeCommand(submit.text());
  TAU_ASSIGN_OR_RETURN(api::AttachRequest attach, options.session.ToRequest(context, is_command));
  const auto mode = context.json ? EventPrinter::Mode::kJson : EventPrinter::Mode::kTurn;
  return BatchSession::Run(context, std::move(attach), mode, [&](BatchSession& session) {
    const absl::StatusOr<api::SubmitResponse> reply = session.Call(rpc::kSubmit, submit);
    // A prompt's turn may have begun before the reply was sent.
    if (reply.status() == Interrupted() && !is_command) return session.CancelTurns();
    if (!reply.ok()) return reply.status();
    PrintCommandResult(context, *reply);
    return session.AwaitTurns(reply->turn());
  });
}

absl::Status PrintCallResult(const Context& context, const api::Message& result) {
  if (context.json) {
    context.out.PrintJson(ToJson(result));
  } else if (result.has_block()) {
    context.err.Print(BlockLines(result.block()));
  } else {
    context.out.Print(result.content());
  }
  return result.is_error() || result.has_block() ? AlreadyReported() : absl::OkStatus();
}

absl::Status CallOneTool(const Context& context, const CallOptions& options) {
  api::CallToolRequest call;
  call.set_tool(options.tool);
  call.set_arguments(ArgumentOrStdin(options.arguments));
  TAU_ASSIGN_OR_RETURN(api::AttachRequest attach, options.session.ToRequest(context, true));
  return BatchSession::Run(
      context, std::move(attach), EventPrinter::Mode::kAside, [&](BatchSession& session) {
        const absl::StatusOr<api::Message> result = session.Call(rpc::kCallTool, call);
        return result.ok() ? PrintCallResult(context, *result) : result.status();
      });
}

}  // namespace

void AddRunCommands(Command root) {
  Command run = root.Add("run", "Send one prompt or slash command, and print the answer");
  auto& prompt = run.Keep<RunOptions>();
  run.Arguments("TEXT", prompt.words, "The prompt or command; - reads it from standard input");
  prompt.session.AddModelFlags(run);
  prompt.session.AddResumeFlags(run);
  prompt.session.AddExtensionFlags(run);
  run.Footer(R"(The answer goes to standard output, and all else to standard error.
With --json, each event is one line of JSON.

Examples:
  tauctl run "What does this project do?"
  git diff | tauctl run --continue -
  tauctl run /hello world)")
      .Run([&](const Context& context) { return RunPrompt(context, prompt); });

  Command call = root.Add("call", "Run one tool through the hooks, with no model");
  auto& tool = call.Keep<CallOptions>();
  call.Argument("TOOL", tool.tool, "A name or an id from `tauctl tools`")
      .OptionalArgument("JSON", tool.arguments, "The arguments; - reads them from standard input");
  tool.session.AddResumeFlags(call);
  tool.session.AddExtensionFlags(call);
  call.Footer(R"(Exits with 1 if the tool fails or is blocked.

Example:
  tauctl call read '{"path": "README.md", "limit": 5}')")
      .Run([&](const Context& context) { return CallOneTool(context, tool); });
}

}  // namespace tau::cli
