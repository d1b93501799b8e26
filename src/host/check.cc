#include "host/check.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <set>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/duration.h"
#include "base/files.h"
#include "base/findings.h"
#include "coordinator/emit.h"
#include "coordinator/event_names.h"
#include "coordinator/merge.h"
#include "coordinator/notices.h"
#include "host/python_host.h"

namespace tau {
namespace {

constexpr auto kKnownCapabilities = std::to_array<string_view>(
    {"commands", "tools", "events", "views", "interactive", "guard", "agent"});
constexpr char kMendAndRetry[] = "Mend that, and check again.";

std::string Since(absl::Time start) {
  return FormatGoDuration(absl::Ceil(absl::Now() - start, absl::Milliseconds(1)));
}

// A program may be written in Python too, and is then executable.
bool IsPythonExtension(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return true;
  return path.ends_with(".py") && (access(path.c_str(), X_OK) != 0 ||
                                   !ReadFile(path, 1 << 24).value_or("").starts_with("#!"));
}

PluginFile FileToCheck(const std::string& path, Workplace& workplace, const Examiner& examiner) {
  const auto config = examiner.context.config.Get();
  if (IsPythonExtension(path)) {
    workplace.extension_paths = {path};
    workplace.no_extensions = true;
    return PythonHostFile(config->host, {}, workplace);
  }
  const std::string file = std::filesystem::path(path).filename();
  PluginFile plugin{.file = ValidUtf8(file), .path = path, .settings = config->host.For(file)};
  plugin.settings.enabled = true;
  plugin.settings.sha256.clear();
  if (access(path.c_str(), X_OK) != 0) {
    plugin.problem = absl::FailedPreconditionError(
        absl::StrCat("it is not executable. Run `chmod +x ", path, "`"));
  }
  Prepare(plugin, examiner.fleet.copies());
  return plugin;
}

class PluginCheck {
 public:
  PluginCheck(Rehearsal& rehearsal, api::Report& report) : rehearsal_(rehearsal), report_(report) {}

  bool Start() {
    const absl::Time start = absl::Now();
    if (!Passes("handshake", rehearsal_.Identify())) return false;
    const Extension& extension = rehearsal_.extension();
    AddFinding(report_, "handshake", "ok",
               absl::StrCat("protocol ", extension.process().protocol(), ", package ",
                            PackageOf(extension.dialect()), ", healthy after ", Since(start)));
    if (!Passes("metadata", rehearsal_.Initialize())) return false;
    const auto info = extension.declared();
    AddFinding(report_, "metadata", "ok",
               absl::StrCat("name ", info->name, "; commands: ", info->commands.size(),
                            "; tools: ", info->tools.size(),
                            "; capabilities: ", absl::StrJoin(info->capabilities, ", ")));
    AddDiagnostics("start", rehearsal_.TakeNotices());
    return true;
  }

  void Capabilities() {
    const auto info = rehearsal_.extension().declared();
    for (const std::string& capability : info->capabilities) {
      const std::string subject = "capability " + capability;
      string_view event = capability;
      if (!absl::ConsumePrefix(&event, "events:")) {
        if (std::ranges::count(kKnownCapabilities, event) > 0) continue;
        AddFinding(report_, subject, "warn", "taud does not know it, and ignores it",
                   absl::StrCat("Use one of ", absl::StrJoin(kKnownCapabilities, ", "), "."));
      } else if (!IsKnownEvent(event)) {
        AddFinding(report_, subject, "warn", "there is no such event",
                   "Take the name from `tauctl docs events.md`.");
      } else if (!info->Wants(event)) {
        AddFinding(report_, subject, "warn", "this event needs AgentExtensionService",
                   "Serve that, and declare `agent`.");
      }
    }
  }

  void Tools(const SchemaCheck& check_schema) {
    std::set<std::string> names;
    const auto info = rehearsal_.extension().declared();
    for (const wire::ToolDefinition& tool : info->tools) {
      const std::string subject = "tool " + tool.name();
      if (tool.name().empty() || !names.insert(tool.name()).second) {
        AddFinding(report_, subject, "fail", "its name is empty or repeated",
                   "Give each tool a name of its own.");
      } else if (const absl::Status schema = check_schema(tool.input_schema()); !schema.ok()) {
        AddFinding(report_, subject, "fail", schema.message(),
                   "Make input_schema a JSON Schema of type object, or the tool is withheld.");
      } else if (tool.description().empty()) {
        AddFinding(report_, subject, "warn", "it has no description",
                   "Tell the model what the tool does, and when to use it.");
      } else {
        AddFinding(report_, subject, "ok", "its schema is usable");
      }
    }
  }

  void Reload() {
    std::vector<api::Notice> notices;
    if (Passes("reload", rehearsal_.extension().Reload(notices))) {
      AddFinding(report_, "reload", "ok", "accepted");
    }
    AddDiagnostics("reload", notices);
  }

  void Events() {
    std::vector<string_view> events(kCommonEvents.begin(), kCommonEvents.end());
    events.insert(events.begin() + 1, "input");
    for (const string_view event : events) {
      if (rehearsal_.extension().process().lost()) return;
      if (rehearsal_.extension().declared()->Wants(event)) Event(std::string(event));
    }
  }

  void Shutdown() {
    PluginProcess& process = rehearsal_.extension().process();
    if (process.lost()) return;
    const absl::Time start = absl::Now();
    process.Stop();
    process.AwaitEnd();
    const ChildExit exit = *process.exit();
    if (exit.signal == 0 && exit.code == 0) {
      AddFinding(report_, "shutdown", "ok", absl::StrCat("exited after ", Since(start)));
    } else {
      AddFinding(report_, "shutdown", "warn",
                 exit.signal == SIGKILL ? "it did not exit when asked, and was killed"
                                        : "it ended with " + exit.ToString(),
                 "Exit with status 0 within a second of GRPCController.Shutdown.");
    }
  }

 private:
  bool Passes(string_view subject, const absl::Status& status) {
    if (!status.ok()) AddFinding(report_, subject, "fail", status.message(), kMendAndRetry);
    return status.ok();
  }

  void Event(const std::string& name) {
    const std::string subject = "event " + name;
    const absl::Time start = absl::Now();
    auto reply = rehearsal_.Send(SampleEvent(name, Rehearsal::kSession));
    if (!reply.ok()) {
      PluginProcess& process = rehearsal_.extension().process();
      const std::string cause(reply.status().message());
      return AddFinding(
          report_, subject, "fail", process.lost() ? process.WithLastWords(cause) : cause,
          "Answer each event in time, with an empty reply if there is nothing to say.");
    }
    AddFinding(report_, subject, "ok", absl::StrCat("answered in ", Since(start)));
    for (const Refusal& refusal : VetResponse(name, *reply->mutable_response())) {
      AddFinding(report_, subject, "warn",
                 absl::StrCat(refusal.field, " is ignored: ", refusal.reason),
                 "`tauctl docs events.md` says which event heeds which field.");
    }
    std::vector<api::Notice> notices = rehearsal_.TakeNotices();
    for (const wire::Diagnostic& diagnostic : reply->response().diagnostics()) {
      notices.push_back(NoticeOf(rehearsal_.extension().identity().plugin, diagnostic));
    }
    AddDiagnostics(subject, notices);
  }

  void AddDiagnostics(string_view subject, const std::vector<api::Notice>& notices) {
    for (const api::Notice& notice : notices) {
      if (!notice.diagnostic() || notice.level() == "info") continue;
      AddFinding(report_, subject, notice.level() == "error" ? "fail" : "warn", notice.text(),
                 kMendAndRetry);
    }
  }

  Rehearsal& rehearsal_;
  api::Report& report_;
};

}  // namespace

api::Report CheckPlugin(const std::string& path, Workplace workplace, const Examiner& examiner,
                        const SchemaCheck& check_schema) {
  api::Report report;
  if (access(path.c_str(), F_OK) != 0) {
    AddFinding(report, "file", "fail", ErrnoError(path).message(),
               "Name a plugin's program, or a Python extension's file or folder.");
    return report;
  }
  const PluginFile plugin = FileToCheck(path, workplace, examiner);
  if (!plugin.problem.ok()) {
    AddFinding(report, "file", "fail", plugin.problem.message(), kMendAndRetry);
    return report;
  }

  Rehearsal rehearsal(examiner, plugin, workplace);
  PluginCheck check(rehearsal, report);
  if (check.Start()) {
    check.Capabilities();
    check.Tools(check_schema);
    check.Reload();
    check.Events();
    check.Shutdown();
  }
  return report;
}

}  // namespace tau
