#include "cli/chat/chat.h"

#include <unistd.h>

#include "absl/strings/str_join.h"
#include "cli/commands/commands.h"
#include "cli/session_flags.h"

namespace tau::cli {
namespace {

absl::Status StartChat(const Context& context, const SessionFlags& flags,
                       const std::vector<std::string>& words) {
  if (!isatty(STDIN_FILENO) || !context.out.is_terminal() || context.json ||
      context.environment.Get("TERM") == "dumb") {
    return absl::InvalidArgumentError(
        "the chat needs a terminal, and prints no JSON. In a script, use `tauctl run`; "
        "`tauctl --help` lists the commands.");
  }
  TAU_ASSIGN_OR_RETURN(api::AttachRequest request, flags.ToRequest(context, false));
  request.set_frontend(api::AttachRequest::FRONTEND_FULL);
  return Chat(context, std::move(request)).Run(ValidUtf8(absl::StrJoin(words, " ")));
}

}  // namespace

void AddChatCommand(Command root) {
  Command chat = root.Add("chat", "Talk to the agent in this terminal (the default)");
  auto& words = chat.Keep<std::vector<std::string>>();
  auto& flags = chat.Keep<SessionFlags>();
  chat.Arguments("TEXT", words, "A first prompt");
  flags.AddModelFlags(chat);
  flags.AddResumeFlags(chat);
  flags.AddExtensionFlags(chat);
  chat.Footer("`tauctl docs chat.md` lists the keys.");
  const auto start = [&](const Context& context) { return StartChat(context, flags, words); };
  chat.Run(start);
  root.Run(start);
}

}  // namespace tau::cli
