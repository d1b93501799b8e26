#include "absl/strings/str_cat.h"
#include "cli/commands/commands.h"
#include "cli/present.h"
#include "cli/transcript.h"

namespace tau::cli {
namespace {

using render::Line;

absl::Status ListStoredSessions(const Context& context) {
  TAU_ASSIGN_OR_RETURN(const api::ListSessionsResponse reply, context.Call(rpc::kListSessions));
  if (context.json) {
    context.out.PrintJson(ToJson(reply.sessions()));
    return absl::OkStatus();
  }
  if (reply.sessions().empty()) {
    context.err.Print("No sessions yet. `tauctl chat` or `tauctl run` starts one.");
    return absl::OkStatus();
  }
  render::Table table{.header = {Line("ID"), Line("UPDATED"), Line("STATE"), Line("TURNS"),
                                 Line("TOKENS"), Line("MODEL"), Line("TITLE")},
                      .align_right = {false, false, false, true, true}};
  for (const api::SessionInfo& session : reply.sessions()) {
    const api::TotalUsage& usage = session.usage();
    table.rows.push_back({Line(ShortId(session.id()), render::kInfo),
                          Line(LocalTime(session.updated_at())),
                          session.running() ? Line("running", render::kSuccess)
                          : session.open()  ? Line("open")
                                            : Line("closed", render::kMuted),
                          Line(absl::StrCat(session.turns())),
                          Line(FormatCount(usage.prompt_tokens() + usage.completion_tokens())),
                          Line(session.model()), Line(session.title())});
  }
  context.out.Print(table);
  return absl::OkStatus();
}

absl::Status ShowStoredSession(const Context& context, const api::SessionRequest& request) {
  TAU_ASSIGN_OR_RETURN(const api::GetSessionResponse reply,
                       context.Call(rpc::kGetSession, request));
  if (context.json) {
    context.out.PrintJson(ToJson(reply));
    return absl::OkStatus();
  }
  const api::SessionInfo& session = reply.session();
  const auto field = [](string_view name, string_view value) {
    return render::Table::Row{Line(name, render::kMuted), Line(value)};
  };
  context.out.Print(render::Table{
      .rows = {field("Session", session.id()), field("Directory", session.cwd()),
               field("Model", absl::StrCat(session.provider(), ":", session.model())),
               field("Updated", LocalTime(session.updated_at())),
               field("Tokens", absl::StrCat(session.usage().prompt_tokens(), " in, ",
                                            session.usage().completion_tokens(), " out"))}});
  const TranscriptLook look{
      .width = context.out.width(), .expanded = true, .markdown = context.out.is_terminal()};
  for (const api::Message& message : reply.messages()) {
    const render::Lines lines = MessageLines(message, look);
    if (!lines.empty()) context.out.Write("\n");
    context.out.Print(lines);
  }
  return absl::OkStatus();
}

absl::Status ExportStoredSession(const Context& context, const api::SessionRequest& request) {
  TAU_ASSIGN_OR_RETURN(const api::Text lines, context.Call(rpc::kExportSession, request));
  if (context.out.is_terminal()) {
    context.out.Print(lines.text());
  } else {
    context.out.Write(lines.text());
  }
  return absl::OkStatus();
}

absl::Status DeleteStoredSession(const Context& context, const api::SessionRequest& request) {
  TAU_ASSIGN_OR_RETURN(const auto reply, context.Call(rpc::kDeleteSession, request));
  context.PrintResult(ToJson(reply), absl::StrCat("Deleted session ", request.session_id(), "."));
  return absl::OkStatus();
}

void AddSessionVerb(Command sessions, const std::string& verb, const std::string& summary,
                    absl::Status (*action)(const Context&, const api::SessionRequest&)) {
  Command command = sessions.Add(verb, summary);
  auto& request = command.Keep<api::SessionRequest>();
  command.Argument("ID", *request.mutable_session_id(), "The session's id, or the start of it")
      .Run([&request, action](const Context& context) {
        // An unset shell variable must not match whichever session there is.
        return request.session_id().empty()
                   ? absl::InvalidArgumentError("the session's ID is empty")
                   : action(context, request);
      });
}

}  // namespace

void AddSessionCommands(Command root) {
  Command sessions = root.Add("sessions", "List the stored sessions, newest first");
  sessions.Run(ListStoredSessions);
  AddSessionVerb(sessions, "show", "Print a session's transcript", ShowStoredSession);
  AddSessionVerb(sessions, "export", "Print a session as JSON Lines", ExportStoredSession);
  AddSessionVerb(sessions, "delete", "Delete a session for good", DeleteStoredSession);
}

}  // namespace tau::cli
