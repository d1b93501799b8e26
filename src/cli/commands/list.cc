#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "cli/batch_session.h"
#include "cli/commands/commands.h"
#include "cli/session_flags.h"
#include "render/layout.h"
#include "render/view.h"

namespace tau::cli {
namespace {

using render::Line;

constexpr size_t kToolSummaryBytes = 100;

Json ToolJson(const api::Tool& tool) {
  Json json = ToJson(tool);
  json["input_schema"] = ParseJson(tool.input_schema()).value_or(Json::object());
  return json;
}

Line OwnerCell(const std::string& plugin) {
  return plugin.empty() ? Line("built-in", render::kMuted) : Line(plugin);
}

void PrintToolTable(const Context& context, const std::vector<api::Tool>& tools) {
  render::Table table{.header = {Line("NAME"), Line("PLUGIN"), Line("DESCRIPTION")}};
  for (const api::Tool& tool : tools) {
    const string_view description = tool.description();
    const size_t sentence = std::min(description.find('\n'), description.find(". "));
    table.rows.push_back({Line(tool.name(), render::kInfo), OwnerCell(tool.plugin()),
                          Line(Abbreviate(description.substr(0, sentence), kToolSummaryBytes))});
  }
  context.out.Print(table);
}

void PrintToolDetails(const Context& context, const api::Tool& tool) {
  context.out.Print(Line(tool.name(), render::kBold).Add("  ").Add(tool.id(), render::kMuted));
  context.out.Print(WrapAll(render::TextLines(tool.description()), context.out.width()));
  context.out.Write("\n");
  context.out.PrintJson(ToolJson(tool)["input_schema"]);
}

absl::Status ShowTools(const Context& context, BatchSession& session, const std::string& name) {
  TAU_ASSIGN_OR_RETURN(const api::ListToolsResponse reply, session.Call(rpc::kListTools));
  context.PrintNotices(reply.notices());
  std::vector<api::Tool> tools(reply.tools().begin(), reply.tools().end());
  if (!name.empty()) {
    const auto dotted = [](string_view id) { return absl::StrReplaceAll(id, {{":", "."}}); };
    std::erase_if(tools, [&](const api::Tool& tool) {
      return tool.name() != name && dotted(tool.id()) != dotted(name);
    });
    if (tools.empty()) {
      return absl::NotFoundError(
          absl::StrCat("there is no tool named ", name, ". `tauctl tools` lists them."));
    }
  }
  if (context.json) {
    Json array = Json::array();
    for (const api::Tool& tool : tools) array.push_back(ToolJson(tool));
    context.out.PrintJson(array);
  } else if (name.empty()) {
    PrintToolTable(context, tools);
  } else {
    PrintToolDetails(context, tools.front());
  }
  return absl::OkStatus();
}

void AddCommandRows(const wire::Command& command, const std::string& parent,
                    const std::string& plugin, render::Table& table) {
  const std::string name = parent + command.name();
  Line usage(name, render::kInfo);
  if (!command.args_hint().empty()) usage.Add(" ").Add(command.args_hint(), render::kMuted);
  table.rows.push_back({usage, OwnerCell(plugin), Line(command.description())});
  for (const wire::Command& subcommand : command.subcommands()) {
    AddCommandRows(subcommand, name + " ", plugin, table);
  }
}

absl::Status ShowCommands(const Context& context, BatchSession& session) {
  TAU_ASSIGN_OR_RETURN(const api::ListCommandsResponse reply, session.Call(rpc::kListCommands));
  if (context.json) {
    context.out.PrintJson(ToJson(reply.commands()));
    return absl::OkStatus();
  }
  render::Table table{.header = {Line("COMMAND"), Line("PLUGIN"), Line("DESCRIPTION")}};
  for (const wire::Command& command : reply.commands()) {
    AddCommandRows(command, "/", command.extension_name(), table);
  }
  context.out.Print(table);
  return absl::OkStatus();
}

// Gives a command the flags of a session that is not stored, and runs `list` in that session.
void RunInSession(Command& command,
                  const std::function<absl::Status(const Context&, BatchSession&)>& list) {
  auto& flags = command.Keep<SessionFlags>();
  flags.AddResumeFlags(command);
  flags.AddExtensionFlags(command);
  command.Run([&flags, list](const Context& context) -> absl::Status {
    TAU_ASSIGN_OR_RETURN(api::AttachRequest attach, flags.ToRequest(context, true));
    return BatchSession::Run(context, std::move(attach), EventPrinter::Mode::kAside,
                             [&](BatchSession& session) { return list(context, session); });
  });
}

void PrintPanel(const Context& context, const api::Panel& panel) {
  if (context.json) {
    context.out.PrintJsonLine(panel);
  } else if (panel.closed()) {
    context.out.Print(
        Line(absl::StrCat(panel.plugin(), " closed ", panel.view().id()), render::kMuted));
  } else {
    context.out.Print(render::RenderView(panel.view(), context.out.panel_width(), panel.plugin()));
  }
}

absl::Status ShowViews(const Context& context, bool follow) {
  TAU_ASSIGN_OR_RETURN(const Client client, context.Connect());
  const std::unique_ptr<EventStream> stream = client.Open(rpc::kWatch);
  do {
    TAU_ASSIGN_OR_RETURN(const api::Event event, stream->Next());
    const auto& panels = event.snapshot().panels();
    if (context.json && !follow) {
      context.out.PrintJson(ToJson(panels));
      break;
    }
    if (event.has_snapshot() && panels.empty()) context.err.Print("No panel is open.");
    for (const api::Panel& panel : panels) PrintPanel(context, panel);
    if (event.has_panel()) PrintPanel(context, event.panel());
  } while (follow);
  return absl::OkStatus();
}

absl::Status ShowDocs(const Context& context, const std::vector<std::string>& words) {
  const bool page = words.size() == 1 && words.front().ends_with(".md");
  api::DocsRequest request;
  *(page ? request.mutable_path() : request.mutable_query()) = ValidUtf8(absl::StrJoin(words, " "));
  TAU_ASSIGN_OR_RETURN(const api::Text docs, context.Call(rpc::kDocs, request));
  context.PrintResult(ToJson(docs), docs.text());
  return absl::OkStatus();
}

}  // namespace

void AddListCommands(Command root) {
  Command tools = root.Add("tools", "List the tools that the model can call, or describe one");
  auto& name = tools.Keep<std::string>();
  tools.OptionalArgument("NAME", name, "A tool's name or id");
  RunInSession(tools, [&](const Context& context, BatchSession& session) {
    return ShowTools(context, session, name);
  });

  Command commands = root.Add("commands", "List the slash commands");
  RunInSession(commands, ShowCommands);

  Command views = root.Add("views", "Show the panels that plugins keep open");
  auto& follow = views.Keep<bool>();
  views.Flag("-f,--follow", follow, "Go on to show each change").Run([&](const Context& context) {
    return ShowViews(context, follow);
  });

  Command docs = root.Add("docs", "List, search or read the docs of taud and its plugins");
  auto& words = docs.Keep<std::vector<std::string>>();
  docs.Arguments("WORDS", words, "A page's path, which ends in .md, or words to search for")
      .Footer(
          "Examples:\n  tauctl docs\n  tauctl docs tool_timeout\n  tauctl docs plugins/hello.md")
      .Run([&](const Context& context) { return ShowDocs(context, words); });
}

}  // namespace tau::cli
