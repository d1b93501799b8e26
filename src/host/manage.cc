#include "host/manage.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/notices.h"

namespace tau {
namespace {

using Manage = api::ManagePluginRequest;

// The daemon's plugins, then those that run in sessions.
std::vector<api::Plugin> DescribeEveryone(const Fleet& fleet) {
  std::vector<api::Plugin> plugins = fleet.Describe();
  for (const auto& member : fleet.Everyone()) plugins.push_back(member->status().Describe());
  return plugins;
}

absl::StatusOr<std::string> Pin(const std::string& file, const HostConfig& config,
                                PluginMemory& memory) {
  TAU_ASSIGN_OR_RETURN(const std::string hash, HashFile(config.plugins_dir + "/" + file));
  const std::string& configured = config.For(file).sha256;
  if (!configured.empty() && configured != hash) {
    return absl::FailedPreconditionError(
        absl::StrCat("config.yaml pins ", file, " to another hash. Change or remove `sha256` ",
                     "there, and reload. The file's hash is ", hash, "."));
  }
  TAU_RETURN_IF_ERROR(memory.Update(file, [&](PluginRecord& record) { record.sha256 = hash; }));
  return absl::StrCat("Pinned ", file, " to sha256 ", hash, ".");
}

std::string SetEnabled(const std::string& file, bool enabled, const HostConfig& config,
                       PluginMemory& memory) {
  const absl::Status saved = memory.Update(file, [&](PluginRecord& record) {
    // Enabling what the config enables leaves the config in charge.
    record.enabled = enabled && config.For(file).enabled ? std::nullopt : std::optional(enabled);
  });
  return absl::StrCat(enabled ? "Enabled " : "Disabled ", file,
                      saved.ok() ? "." : absl::StrCat(" until taud stops: ", saved.message()));
}

// Changes what is remembered of the file, and says what the request does.
absl::StatusOr<std::string> Record(Manage::Action action, const std::string& file,
                                   const HostConfig& config, PluginMemory& memory) {
  switch (action) {
    case Manage::ACTION_ENABLE:
    case Manage::ACTION_DISABLE:
      return SetEnabled(file, action == Manage::ACTION_ENABLE, config, memory);
    case Manage::ACTION_PIN:
      return Pin(file, config, memory);
    case Manage::ACTION_RESTART:
      if (SettingsOf(file, config, memory.Of(file)).enabled) return "Restarted " + file + ".";
      return absl::FailedPreconditionError(
          absl::StrCat(file, " is disabled. Run `tauctl plugin enable ", file, "`."));
    case Manage::ACTION_FORGET:
      TAU_RETURN_IF_ERROR(memory.Update(file, [](PluginRecord& record) { record = {}; }));
      return "Forgot " + file + ".";
    default:
      return absl::InvalidArgumentError("the request names no action");
  }
}

// Disabling is the way out of a plugin that hangs, so it waits for no call.
void EndDisabled(const std::string& file, const Fleet& fleet) {
  for (const auto& member : fleet.Everyone()) {
    if (member->file() == file && member->status().phase == PluginPhase::kDisabled) {
      member->EndProcesses();
    }
  }
}

}  // namespace

absl::StatusOr<std::string> FindPluginFile(const std::string& wanted, const HostConfig& config,
                                           const PluginMemory& memory, const Fleet& fleet) {
  const std::vector<api::Plugin> plugins = DescribeEveryone(fleet);
  for (const auto field : {&api::Plugin::file, &api::Plugin::name}) {
    const auto found = std::ranges::find(plugins, wanted, field);
    if (found != plugins.end()) return found->file();
  }
  // A plugin that has never started has no name yet, and one that is new has not been loaded.
  const auto present = ScanPlugins(config.plugins_dir);
  for (const std::string& file : {wanted, "tau-plugin-" + wanted}) {
    if (file == kPythonHost || present.contains(file) || memory.All().contains(file) ||
        std::ranges::count(plugins, file, &api::Plugin::file) > 0) {
      return file;
    }
  }
  return absl::NotFoundError(absl::StrCat("there is no plugin named \"", PrintableLine(wanted),
                                          "\". `tauctl plugins` lists them."));
}

absl::StatusOr<api::ManagePluginResponse> ManagePlugin(const Manage& request,
                                                       const HostConfig& config,
                                                       PluginMemory& memory, Fleet& fleet) {
  TAU_ASSIGN_OR_RETURN(const std::string file,
                       FindPluginFile(request.plugin(), config, memory, fleet));
  const auto describe = [&] {
    const std::vector<api::Plugin> plugins = DescribeEveryone(fleet);
    const auto found = std::ranges::find(plugins, file, &api::Plugin::file);
    return found == plugins.end() ? api::Plugin() : *found;
  };
  api::ManagePluginResponse response;
  TAU_ASSIGN_OR_RETURN(*response.mutable_summary(), Record(request.action(), file, config, memory));

  if (request.action() != Manage::ACTION_FORGET) {
    // A restart of a plugin that works uses the version that was loaded.
    const api::Plugin before = describe();
    const bool keep_version = request.action() == Manage::ACTION_RESTART &&
                              before.state() == "ready" && before.error().empty();
    const LoadReport report =
        fleet.Load([&](const std::string& other) { return other == file && !keep_version; },
                   [&](const std::string& other) { return other == file; });
    for (const api::Notice& notice : report.notices) LogNotice(notice);
    const auto error = std::ranges::find(report.notices, "error", &api::Notice::level);
    if (report.failed) return absl::FailedPreconditionError(error->text());
    if (request.action() == Manage::ACTION_DISABLE) EndDisabled(file, fleet);
  }
  *response.mutable_plugin() = describe();
  return response;
}

}  // namespace tau
