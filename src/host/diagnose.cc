#include "host/diagnose.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/findings.h"
#include "coordinator/event_names.h"
#include "host/python_host.h"

namespace tau {
namespace {

using Stamps = std::map<std::string, std::string>;

// Tells of files that look meant as plugins, and are passed over.
void ExamineStrays(const std::string& folder, const Stamps& found, api::Report& report) {
  namespace fs = std::filesystem;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (found.contains(name) || IsIgnoredName(name)) continue;
    if (!entry->exists(error)) {
      AddFinding(report, name, "warn", "it is a link to nothing", "Mend or remove the link.");
    } else if (name.ends_with(".py")) {
      AddFinding(report, name, "warn", "Python extensions do not load from the plugins folder",
                 "Move it to ~/.tau/extensions/.");
    } else if (entry->is_regular_file(error) && !entry->path().has_extension()) {
      AddFinding(
          report, name, "warn", "it is not executable, and so is not loaded",
          absl::StrCat("Run `chmod +x ", entry->path().string(), "`, then `tauctl reload`."));
    }
  }
}

void ExamineFolder(const HostConfig& host, const Plan& plan, api::Report& report) {
  const std::string& folder = host.plugins_dir;
  const Stamps found = ScanPlugins(folder);
  if (const absl::Status safe = CheckOnlyOwnerWrites(folder); absl::IsNotFound(safe)) {
    AddFinding(report, "plugins folder", "ok", absl::StrCat(folder, " does not exist yet"));
  } else if (!safe.ok()) {
    AddFinding(report, "plugins folder", "fail", safe.message(), "Then run `tauctl reload`.");
  } else {
    AddFinding(report, "plugins folder", "ok", absl::StrCat(folder, "; plugins: ", found.size()));
  }
  ExamineStrays(folder, found, report);
  for (const auto& [file, stamp] : found) {
    const auto planned = std::ranges::find(plan, file, &PluginFile::file);
    if (planned != plan.end() && planned->stamp == stamp) continue;
    AddFinding(report, file, "warn", "it is new, or has changed since it was loaded",
               "Run `tauctl reload`.");
  }
  for (const auto& [file, settings] : host.plugins) {
    if (file == kPythonHost || std::ranges::count(plan, file, &PluginFile::file) > 0 ||
        found.contains(file)) {
      continue;
    }
    AddFinding(report, "host.plugins." + file, "warn", "no plugin has this file name",
               "Name these settings after the file, as `tauctl plugins` lists it.");
  }
}

// Says what a working plugin does not get, since that is what its author will be looking for.
std::string Abilities(const api::Plugin& plugin, const Config& config) {
  const PluginInfo info{
      .capabilities = {plugin.capabilities().begin(), plugin.capabilities().end()}};
  std::string text = "ready";
  if (!info.Has("tools")) text += "; offers no tools (no capability `tools`)";
  if (std::ranges::none_of(kCommonEvents, [&](string_view event) { return info.Wants(event); })) {
    text += "; gets no events (no capability `events`)";
  }
  if (!config.plugin_blocks.contains(plugin.name())) {
    absl::StrAppend(&text, "; has no plugins.", plugin.name(), " block in config.yaml");
  }
  return text;
}

void ExaminePlugin(const api::Plugin& plugin, const Config& config, api::Report& report) {
  const std::string& file = plugin.file();
  if (plugin.state() == "failed") {
    AddFinding(report, file, "fail", plugin.error(),
               plugin.guard()
                   ? absl::StrCat("It is a guard, and blocks until it is mended, or until `tauctl ",
                                  "plugin disable ", file, "`.")
                   : "Mend that, then run `tauctl reload`.");
  } else if (!plugin.error().empty()) {
    AddFinding(report, file, "warn", plugin.error(), "Mend that, then run `tauctl reload`.");
  } else if (plugin.restarts() > 0) {
    AddFinding(report, file, "warn",
               absl::StrCat("restarts after a crash or a freeze: ", plugin.restarts()),
               absl::StrCat("`tauctl logs ", file, "` has its last output, with any panic."));
  } else if (plugin.state() != "ready") {
    AddFinding(report, file, "ok", plugin.state());
  } else {
    AddFinding(
        report, file, "ok",
        plugin.scope() == "session" ? "starts with each session" : Abilities(plugin, config));
  }
}

// A block that no plugin answers to is the usual reason why GetConfig finds nothing.
void ExamineBlocks(const Config& config, const std::vector<api::Plugin>& plugins,
                   api::Report& report) {
  std::set<std::string> names;
  for (const api::Plugin& plugin : plugins) {
    if (plugin.pid() == 0) return;  // Its name may not be known.
    names.insert(plugin.name());
  }
  for (const auto& [name, block] : config.plugin_blocks) {
    if (names.contains(name)) continue;
    AddFinding(report, "plugins." + name, "warn",
               "no plugin has this name, so none reads the block",
               absl::StrCat("A block goes by the name that its plugin reports",
                            names.empty() ? "" : ": ", absl::StrJoin(names, ", "), "."));
  }
}

void ExaminePython(const Workplace& workplace, const HostConfig& host, const Examiner& examiner,
                   api::Report& report) {
  const Workplace bare{workplace.cwd, workplace.environment, {}, false, /*no_extensions=*/true};
  const PluginFile python = PythonHostFile(host, {}, bare);
  absl::Status status = python.problem;
  if (status.ok()) status = Rehearsal(examiner, python, bare).Identify();
  if (status.ok()) {
    AddFinding(report, "python", "ok", absl::StrCat("the extension host runs on ", python.path));
  } else if (MayHaveExtensions(workplace)) {
    AddFinding(report, "python", "fail", status.message(), "See `tauctl docs python.md`.");
  } else {
    AddFinding(report, "python", "warn", status.message(), "Only Python extensions need it.");
  }
}

}  // namespace

api::Report DiagnosePlugins(const Workplace& workplace, const Examiner& examiner) {
  const auto config = examiner.context.config.Get();
  const std::vector<api::Plugin> plugins = examiner.fleet.Describe();
  api::Report report;
  ExamineFolder(config->host, examiner.fleet.plan(), report);
  for (const api::Plugin& plugin : plugins) ExaminePlugin(plugin, *config, report);
  ExamineBlocks(*config, plugins, report);
  ExaminePython(workplace, config->host, examiner, report);
  return report;
}

}  // namespace tau
