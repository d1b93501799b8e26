// A tour of the C++ SDK: a command with subcommands, a tool, config, panels, a dialog and an event.

#include <mutex>
#include <optional>
#include <string>

#include "hello_docs.h"
#include "tau/sdk/plugin.h"

namespace {

using namespace tau::sdk;

constexpr char kGreetSchema[] = R"({
  "type": "object",
  "properties": {"name": {"type": "string", "description": "Whom to greet"}}
})";

std::string Greet(const std::string& greeting, const std::string& name) {
  return greeting + ", " + (name.empty() ? "world" : name) + "!";
}

View Gallery() {
  return Panel(
      "gallery", "Hello widgets",
      {Text("One of each widget.", Toned(Style::TONE_INFO)),
       KeyValues({{"Language", "C++"}, {"Protocol", "1"}}),
       List({"Write a plugin", "Install it", "Ask the model to use it"}, /*ordered=*/true),
       Table({"Command", "Shows"}, {{"/hello watch", "a live panel"}, {"/hello ask", "a dialog"}}),
       Progress("Tour", 0.6), Divider("States"),
       Row({Status(StatusWidget::STATE_RUNNING, "Running"),
            Status(StatusWidget::STATE_SUCCESS, "Passed"),
            Status(StatusWidget::STATE_FAILED, "Failed")}),
       Status(StatusWidget::STATE_NEUTRAL, "Idle", "nothing to do")});
}

// A panel that stays open and counts. Thread-safe.
class LivePanel {
 public:
  void Refresh(const Host& host) {
    const std::lock_guard lock(mu_);
    ++refreshes_;
    Draw(host);
  }

  void CountTurn(const Host& host) {
    const std::lock_guard lock(mu_);
    if (refreshes_ == 0) return;
    ++turns_;
    Draw(host);
  }

  void Close(const Host& host) {
    const std::lock_guard lock(mu_);
    refreshes_ = turns_ = 0;
    host.CloseView(kId);
  }

 private:
  static constexpr char kId[] = "watch";

  void Draw(const Host& host) const {
    host.RenderView(Panel(kId, "Hello watch",
                          {Status(StatusWidget::STATE_RUNNING, "Watching", "/hello close ends it"),
                           KeyValues({{"Refreshes", std::to_string(refreshes_)},
                                      {"Turns", std::to_string(turns_)}})}));
  }

  std::mutex mu_;
  // 0 while the panel is closed.
  int refreshes_ = 0;
  int turns_ = 0;
};

}  // namespace

int main() {
  std::string greeting = "Hello";
  LivePanel live;
  Plugin plugin{.name = "hello", .docs = kHelloDocs};

  plugin.on_init = [&](const Host& host) {
    const Json config = Json::parse(host.GetConfig().value_or("{}"), nullptr, false);
    // A key that is left blank in config.yaml comes as null.
    if (config.contains("greeting") && !config["greeting"].is_null()) greeting = config["greeting"];
  };

  plugin.tools = {{.name = "hello_greet",
                   .description = "Greets someone by name.",
                   .schema = kGreetSchema,
                   .run = [&](const Host&, const Json& arguments) {
                     return ToolResult{Greet(greeting, arguments.value("name", ""))};
                   }}};

  plugin.commands = {
      {.name = "hello",
       .description = "Greet someone",
       .args_hint = "[name]",
       .run = [&](const Host&,
                  const std::string& name) { return CommandResult{Greet(greeting, name)}; }},
      {.name = "hello panel",
       .description = "Show every widget",
       .run = [](const Host&, const std::string&) { return CommandResult{.view = Gallery()}; }},
      {.name = "hello watch",
       .description = "Open or refresh a live panel",
       .run =
           [&](const Host& host, const std::string&) {
             live.Refresh(host);
             return CommandResult{"The live panel is open. /hello close closes it."};
           }},
      {.name = "hello close",
       .description = "Close the live panel",
       .run =
           [&](const Host& host, const std::string&) {
             live.Close(host);
             return CommandResult{"The live panel is closed."};
           }},
      {.name = "hello ask",
       .description = "Ask for your name in a dialog",
       .run = [&](const Host& host, const std::string&) {
         const std::optional<std::string> name = host.Input("What is your name?", "Ada");
         return CommandResult{name ? Greet(greeting, *name) : "The dialog was cancelled."};
       }}};

  plugin.events["turn_end"] = [&](const Host& host, const Event&) {
    live.CountTurn(host);
    return EventResponse();
  };

  return Serve(plugin);
}
