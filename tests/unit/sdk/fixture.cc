// A plugin with a tool for each part of the C++ SDK that the hello plugin leaves out.

#include <chrono>
#include <iostream>
#include <map>
#include <stdexcept>
#include <thread>

#include "tau/sdk/plugin.h"

namespace {

using namespace tau::sdk;

using Probe = std::function<Json(const Host&)>;

std::map<std::string, Probe> Probes() {
  return {{"config",
           [](const Host& host) {
             host.SetConfig("stored", "a value");
             return Json{*host.GetConfig("stored"), *host.GetConfig("size"),
                         host.GetConfig("absent").has_value()};
           }},
          {"session",
           [](const Host& host) {
             return Json{{"id", Json::parse(*host.GetSessionState())["session_id"]},
                         {"models", host.GetAvailableModels()}};
           }},
          {"speak",
           [](const Host& host) {
             host.Notify(Level::kWarn, "notified");
             host.Log(Level::kError, "logged", {{"key", "field"}});
             std::cout << "printed\n";
             return Json();
           }},
          {"confirm", [](const Host& host) { return Json(host.Confirm("Sure?") == Answer::kYes); }},
          {"throw", [](const Host&) -> Json { throw std::runtime_error("thrown on purpose"); }},
          {"spin", [](const Host& host) {
             host.Log(Level::kInfo, "spinning");
             while (!host.Cancelled()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
             host.Log(Level::kInfo, "saw the cancel");
             return Json();
           }}};
}

}  // namespace

int main() {
  Plugin plugin{.name = "cpp", .guard = true};
  plugin.on_init = [&](const Host&) {
    for (const auto& [name, probe] : Probes()) {
      plugin.tools.push_back({.name = name, .run = [run = probe](const Host& host, const Json&) {
                                return ToolResult{run(host).dump()};
                              }});
    }
  };
  plugin.on_reload = [](const Host&) {
    Diagnostic diagnostic;
    diagnostic.set_severity("warn");
    diagnostic.set_message("reloaded with a remark");
    return std::vector{diagnostic};
  };
  plugin.events["before_tool_exec"] = [](const Host&, const Event& event) {
    const auto& call = event.payload().before_tool_exec();
    if (call.tool_name() == "read") throw std::runtime_error("cannot judge");
    EventResponse response;
    response.set_block_tool_execution(call.tool_name() == "write");
    response.set_block_reason("saw " + std::to_string(call.arguments().size()) + " bytes");
    return response;
  };
  return Serve(plugin);
}
