#include "plugin.h"

#include <sstream>
#include <string>

using namespace tau::sdk;

namespace {

ToolResult CountWords(const Host&, const Json& arguments) {
  std::istringstream text(arguments.value("text", ""));
  int count = 0;
  for (std::string word; text >> word;) ++count;
  return {std::to_string(count) + " words"};
}

EventResponse JudgeCall(const Host&, const Event& event) {
  const auto& call = event.payload().before_tool_exec();
  EventResponse response;
  if (call.tool_name() == "shell" && call.arguments().find("push --force") != std::string::npos) {
    response.set_block_tool_execution(true);
    response.set_block_reason("no forced pushes");
  }
  return response;
}

}  // namespace

Plugin MakePlugin() {
  Plugin plugin{.name = "@NAME@"};
  plugin.tools.push_back({
      .name = "@TOOL@",
      .description = "Counts the words in a text.",
      .schema = R"({"type": "object", "properties": {"text": {"type": "string"}},
                    "required": ["text"]})",
      .run = CountWords,
  });
  plugin.events["before_tool_exec"] = JudgeCall;
  return plugin;
}
