#include "host/plugin_status.h"

#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace tau {
namespace {

// Whether an extension of this Python host has judged tool calls, in this session or an earlier
// one.
bool HasPythonGuards(const PluginStatus& status) {
  return !status.plugin.guards.empty() || (status.plugin.python && status.declared &&
                                           !status.declared->description.guards().empty());
}

}  // namespace

OnFailure PluginStatus::on_failure() const {
  if (plugin.settings.block_on_failure.value_or(record.guard)) return OnFailure::kBlock;
  return plugin.python ? OnFailure::kBlockTools : OnFailure::kSkip;
}

const std::string& PluginStatus::name() const {
  if (declared) return declared->name;
  return record.name.empty() ? plugin.file : record.name;
}

PluginInfo PluginStatus::Info() const {
  PluginInfo info = declared ? *declared : PluginInfo{.file = plugin.file, .name = name()};
  info.on_failure = on_failure();
  info.may_replace_builtins = plugin.python;
  if (!declared && info.on_failure == OnFailure::kBlock) {
    // Nobody knows what it would have judged.
    info.capabilities = {"agent",
                         "events:input",
                         "events:context",
                         "events:before_llm_call",
                         "events:before_tool_exec",
                         "events:after_tool_exec"};
  }
  if (phase != PluginPhase::kReady && HasPythonGuards(*this)) {
    info.capabilities.insert("events:before_tool_exec");
  }
  return info;
}

bool PluginStatus::Listed() const {
  if (Up() || phase == PluginPhase::kDisabled) return Up();
  // Calls wait for a guard that is starting, and fail at one that has failed.
  return on_failure() == OnFailure::kBlock || HasPythonGuards(*this);
}

api::Plugin PluginStatus::Describe() const {
  static constexpr std::array kPhases = {"starting", "ready", "restarting", "failed", "disabled"};
  api::Plugin described;
  described.set_name(name());
  described.set_file(plugin.file);
  described.set_state(kPhases[static_cast<size_t>(phase)]);
  described.set_pid(pid);
  described.set_protocol(protocol);
  described.set_restarts(restarts);
  const bool needs_path = phase == PluginPhase::kFailed && !absl::StrContains(error, plugin.path);
  described.set_error(ValidUtf8(needs_path ? absl::StrCat(plugin.path, ": ", error) : error));
  described.set_guard(on_failure() == OnFailure::kBlock);
  described.set_scope(plugin.settings.per_session ? "session" : "daemon");
  if (declared) {
    for (const std::string& name : declared->capabilities) described.add_capabilities(name);
    described.set_has_docs(!declared->docs.empty());
  }
  return described;
}

}  // namespace tau
