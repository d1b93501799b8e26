#include "coordinator/slash_commands.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/files.h"
#include "base/paths.h"
#include "coordinator/chat_json.h"

namespace tau {
namespace {

constexpr size_t kListedSessions = 20;
constexpr size_t kShortIdLength = 8;

struct Invocation {
  Sessions& sessions;
  Session& session;
  Agent& agent;
  const std::string& args;
  std::stop_token stop;
};

using Outcome = absl::StatusOr<api::SubmitResponse>;
using Rows = std::vector<std::pair<std::string, std::string>>;

api::SubmitResponse Output(string_view text) {
  api::SubmitResponse response;
  response.set_output(ValidUtf8(absl::StripSuffix(text, "\n")));
  return response;
}

api::SubmitResponse Then(api::SubmitResponse::Next next) {
  api::SubmitResponse response;
  response.set_next(next);
  return response;
}

std::string Columns(const Rows& rows) {
  constexpr size_t kWidest = 32;
  size_t width = 0;
  for (const auto& row : rows) width = std::min(std::max(width, row.first.size()), kWidest);
  std::string text;
  for (const auto& [left, right] : rows)
    absl::StrAppendFormat(&text, "%-*s  %s\n", width, left, right);
  return text;
}

std::string NoticeLines(const auto& notices) {
  std::string text;
  for (const api::Notice& notice : notices) absl::StrAppend(&text, NoticeText(notice), "\n");
  return text;
}

void AddUsage(const wire::Command& command, const std::string& before, Rows& rows) {
  const std::string name = before + command.name();
  rows.emplace_back(absl::StrCat(name, command.args_hint().empty() ? "" : " ", command.args_hint()),
                    command.description());
  for (const wire::Command& sub : command.subcommands()) AddUsage(sub, name + " ", rows);
}

Outcome Help(const Invocation& call) {
  Rows rows;
  for (const wire::Command& command : ListCommands(call.agent.Plugins()))
    AddUsage(command, "/", rows);
  return Output(Columns(rows));
}

Outcome Reload(const Invocation& call) {
  const api::ReloadResponse reloaded =
      call.agent.dependencies().plugins.Reload(call.agent.workplace().environment);
  std::string text = NoticeLines(reloaded.notices());
  if (reloaded.failed()) {
    return absl::FailedPreconditionError(
        absl::StrCat("not everything was reloaded:\n", absl::StripSuffix(text, "\n")));
  }
  call.agent.Refresh();
  TraceRecorder unused;
  const Step step = call.agent.BeginStep(unused, call.stop);
  const size_t count = step.dispatcher.plugins().size();
  return Output(absl::StrCat(text, NoticeLines(step.toolset->notices()), "Reloaded ", count,
                             count == 1 ? " plugin." : " plugins."));
}

Outcome Debug(const Invocation& call) {
  Rows plugins;
  for (const api::Plugin& plugin : call.agent.DescribePlugins()) {
    plugins.emplace_back(
        "  " + plugin.name(),
        absl::StrCat(plugin.state(), ", pid ", plugin.pid(), ", protocol ", plugin.protocol(), "; ",
                     absl::StrJoin(plugin.capabilities(), " "), plugin.error().empty() ? "" : "; ",
                     plugin.error()));
  }
  const auto toolset = call.agent.ToolsOf(call.agent.Plugins());
  Rows tools;
  for (const api::Tool& tool : toolset->tools()) {
    tools.emplace_back("  " + tool.name(), tool.plugin().empty() ? "built in" : tool.id());
  }
  return Output(absl::StrCat("Plugins, in load order\n",
                             plugins.empty() ? "  none\n" : Columns(plugins), "Tools\n",
                             Columns(tools), NoticeLines(toolset->notices())));
}

Outcome ChangeModel(const Invocation& call) {
  Conversation& conversation = call.agent.conversation();
  const auto available =
      call.agent.dependencies().models.Available(call.agent.workplace().environment);
  const auto current = [&] {
    return absl::StrCat("Model: ", conversation.info().provider(), ":",
                        conversation.info().model());
  };
  if (call.args.empty()) {
    return Output(absl::StrCat(current(), available.empty() ? "" : "\nAvailable:\n  ",
                               absl::StrJoin(available, "\n  ")));
  }
  // A bare name stays with the session's provider, unless only another one lists it.
  std::string provider = conversation.info().provider();
  const bool listed_here = std::ranges::count(available, provider + ":" + call.args) > 0;
  const bool listed = std::ranges::any_of(
      available, [&](const std::string& name) { return absl::EndsWith(name, ":" + call.args); });
  if (!listed_here && (listed || absl::StrContains(call.args, ':'))) provider.clear();
  TAU_RETURN_IF_ERROR(call.agent.SetModel(provider, call.args));
  TAU_RETURN_IF_ERROR(conversation.SaveInfo());
  call.agent.mirror().Sync(call.agent.NewDispatcher());
  return Output(current());
}

Outcome Resume(const Invocation& call) {
  if (!call.args.empty()) {
    api::SubmitResponse response = Then(api::SubmitResponse::NEXT_RESUME);
    TAU_ASSIGN_OR_RETURN(*response.mutable_resume_session_id(), call.sessions.ResolveId(call.args));
    return response;
  }
  TAU_ASSIGN_OR_RETURN(const auto stored, call.sessions.List());
  if (stored.empty()) return Output("No session is stored yet.");
  Rows rows;
  for (const api::SessionInfo& info : stored) {
    if (rows.size() == kListedSessions) break;
    rows.emplace_back(
        info.id().substr(0, kShortIdLength),
        absl::StrCat(info.updated_at().substr(0, info.updated_at().find('T')), "  ", info.title()));
  }
  return Output(Columns(rows) + "Resume one with /resume ID.");
}

Outcome DescribeSession(const Invocation& call) {
  const Conversation& conversation = call.agent.conversation();
  const api::SessionInfo info = conversation.info();
  const api::TotalUsage& usage = info.usage();
  Rows rows = {
      {"Session", absl::StrCat(info.id(), conversation.ephemeral() ? " (not stored)" : "")},
      {"Directory", info.cwd()},
      {"Model", absl::StrCat(info.provider(), ":", info.model())},
      {"History", absl::StrCat("turns: ", info.turns(), ", messages: ", info.message_count())},
      {"Tokens", absl::StrCat(usage.prompt_tokens(), " in (", usage.cached_tokens(), " cached), ",
                              usage.completion_tokens(), " out")},
      {"Context",
       absl::StrCat(info.context_tokens(),
                    info.context_window() > 0 ? absl::StrCat(" of ", info.context_window()) : "",
                    " tokens")}};
  if (usage.cost() > 0) rows.emplace_back("Cost", absl::StrFormat("$%.4f", usage.cost()));
  const std::string diagnostics = NoticeLines(call.agent.Diagnostics());
  return Output(
      absl::StrCat(Columns(rows), diagnostics.empty() ? "" : "\nDiagnostics\n", diagnostics));
}

Outcome CompactNow(const Invocation& call) {
  TAU_ASSIGN_OR_RETURN(const std::string done, call.session.CompactNow(call.args, call.stop));
  return Output(done);
}

Outcome Export(const Invocation& call) {
  const std::string& id = call.session.id();
  if (call.agent.conversation().info().message_count() == 0) {
    return absl::FailedPreconditionError(
        "this session has no messages yet; `tauctl sessions export ID` exports another");
  }
  TAU_ASSIGN_OR_RETURN(const auto stored, call.sessions.Load(id));
  const Workplace& workplace = call.agent.workplace();
  const std::string name =
      call.args.empty() ? absl::StrCat("tau-session-", id.substr(0, kShortIdLength), ".jsonl")
                        : ExpandHome(call.args, workplace.environment);
  const std::string path = std::filesystem::path(workplace.cwd) / name;
  if (std::error_code ignored; !call.args.empty() && std::filesystem::exists(path, ignored)) {
    return absl::AlreadyExistsError(absl::StrCat(path, " exists already; name a new file"));
  }
  TAU_RETURN_IF_ERROR(WriteFileAtomically(path, ExportSession(stored), 0600));
  return Output(absl::StrCat("Exported ", stored.messages_size(), " messages to ", path));
}

struct Builtin {
  const char* name;
  const char* args_hint;
  const char* description;
  Outcome (*run)(const Invocation&);
};

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"help", "", "List the commands", Help},
    {"reload", "", "Read the config again, and restart plugins and extensions", Reload},
    {"debug", "", "Show the plugins and the registered tools", Debug},
    {"model", "[[provider:]model]", "Show or change the model", ChangeModel},
    {"new", "", "Start a new session",
     [](const Invocation&) -> Outcome { return Then(api::SubmitResponse::NEXT_NEW); }},
    {"resume", "[id]", "List the stored sessions, or go on with one", Resume},
    {"session", "", "Show this session's usage and diagnostics", DescribeSession},
    {"compact", "[focus]", "Summarise the older messages to free the context", CompactNow},
    {"export", "[file]", "Write this session as JSON Lines", Export},
    {"quit", "", "Leave",
     [](const Invocation&) -> Outcome { return Then(api::SubmitResponse::NEXT_QUIT); }},
});

Outcome RunPluginCommand(const Dispatcher& dispatcher, const PluginCommand& command) {
  const std::string label = absl::StrCat("/", absl::StripPrefix(command.request.name(), "/"));
  auto reply = command.plugin->RunCommand(command.request, dispatcher.ContextFor(label));
  if (!reply.ok()) {
    // Whatever code the plugin chose, this is work that failed, and no fault in the request.
    return absl::UnknownError(absl::StrCat(label, " of plugin ", command.plugin->info()->name,
                                           " failed: ", reply.status().message()));
  }
  api::SubmitResponse response = Output(reply->output());
  if (reply->has_view()) *response.mutable_view() = std::move(*reply->mutable_view());
  return response;
}

}  // namespace

std::vector<wire::Command> ListCommands(const PluginList& plugins) {
  std::vector<wire::Command> commands;
  for (const Builtin& builtin : kBuiltins) {
    wire::Command& command = commands.emplace_back();
    command.set_name(builtin.name);
    command.set_args_hint(builtin.args_hint);
    command.set_description(builtin.description);
  }
  AddPluginCommands(plugins, commands);
  return commands;
}

Outcome SubmitText(Sessions& sessions, Session& session, const api::SubmitRequest& request,
                   std::stop_token stop) {
  const auto line = ParseCommandLine(request.text());
  for (const Builtin& builtin : kBuiltins) {
    if (line && line->name == builtin.name) {
      return builtin.run({sessions, session, session.agent(), line->args, stop});
    }
  }
  const bool was_idle = !session.busy();
  const int turns_before = session.turns();
  const Dispatcher dispatcher = session.agent().NewDispatcher(stop);
  api::SubmitResponse response;
  if (const auto command = line ? FindPluginCommand(dispatcher.plugins(), *line) : std::nullopt) {
    TAU_ASSIGN_OR_RETURN(response, RunPluginCommand(dispatcher, *command));
  } else {
    TAU_ASSIGN_OR_RETURN(const bool taken,
                         session.Submit(request.text(), request.delivery(), stop));
    response.set_turn(taken);
  }
  // A command or an `input` hook may have sent a message of its own.
  if (was_idle && (session.busy() || session.turns() > turns_before)) response.set_turn(true);
  return response;
}

}  // namespace tau
