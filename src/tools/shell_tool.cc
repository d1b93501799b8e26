#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "process/child.h"
#include "tools/builtins.h"
#include "tools/output_tail.h"
#include "tools/tool_support.h"

namespace tau {
namespace {

constexpr char kShellSchema[] = R"json({
  "type": "object",
  "properties": {
    "command": {"type": "string", "description": "Run with bash -c"},
    "timeout": {"type": "number", "minimum": 0, "description": "In seconds; 120 by default"}
  },
  "required": ["command"],
  "additionalProperties": false
})json";

constexpr absl::Duration kDefaultShellTimeout = absl::Seconds(120);
constexpr absl::Duration kProgressInterval = absl::Milliseconds(50);
// A process that is stuck in the kernel may outlast SIGKILL.
constexpr absl::Duration kKillWait = absl::Seconds(5);
// The kernel's limit on one argument, less its NUL.
constexpr size_t kMaxCommandBytes = (size_t{128} << 10) - 1;

// Carries a command's output and its end from the event loop to the tool's thread. Thread-safe.
class ShellRun {
 public:
  void AddOutput(string_view bytes) {
    const absl::MutexLock lock(&mu_);
    output_.Append(bytes);
  }

  void SetExit(ChildExit exit) {
    const absl::MutexLock lock(&mu_);
    exit_ = exit;
  }

  // Passes output on, in batches, until the command ends, `stop` is requested or the deadline
  // comes. Returns how it ended, if it has.
  std::optional<ChildExit> Follow(absl::Time deadline, std::stop_token stop,
                                  const std::function<void(string_view)>& on_output) {
    const std::stop_callback wake(stop, [this] { const absl::MutexLock lock(&mu_); });
    const auto over = [&] { return exit_ || stop.stop_requested(); };
    const auto news = [&] { return over() || output_.has_news(); };
    for (absl::Time next_batch = absl::InfinitePast();;
         next_batch = absl::Now() + kProgressInterval) {
      mu_.LockWhenWithDeadline(absl::Condition(&over), std::min(next_batch, deadline));
      mu_.AwaitWithDeadline(absl::Condition(&news), deadline);
      const std::string text = output_.TakeNews();
      const std::optional<ChildExit> exit = exit_;
      mu_.Unlock();
      if (!text.empty() && on_output) on_output(text);
      if (exit || stop.stop_requested() || absl::Now() >= deadline) return exit;
    }
  }

  OutputTail::Kept Output() const {
    const absl::MutexLock lock(&mu_);
    return output_.Result();
  }

 private:
  // Guards both. Releasing it makes Follow look at its conditions again.
  mutable absl::Mutex mu_;
  OutputTail output_;
  std::optional<ChildExit> exit_;
};

absl::StatusOr<std::unique_ptr<Child>> StartShell(EventLoop& loop, const std::string& command,
                                                  const Workplace& workplace,
                                                  const std::shared_ptr<ShellRun>& run) {
  // Bash would stop at a NUL, and run another command than the one that guards saw.
  if (command.find('\0') != std::string::npos) {
    return absl::InvalidArgumentError("command must hold no NUL character");
  }
  if (command.size() > kMaxCommandBytes) {
    return absl::InvalidArgumentError(
        "command is over the limit of 128 KiB. Put it in a file with the write tool, and run "
        "that.");
  }
  return Child::Start(loop, {.executable = "/bin/bash",
                             .arguments = {"bash", "-c", command},
                             .cwd = workplace.cwd,
                             .environment = workplace.environment,
                             .spare_descendants = true,
                             .on_stdout = [run](string_view bytes) { run->AddOutput(bytes); },
                             .on_exit = [run](ChildExit exit) { run->SetExit(exit); }});
}

absl::StatusOr<ToolOutcome> RunShell(EventLoop& loop, const Json& arguments,
                                     const ToolContext& context) {
  if (context.stop.stop_requested()) return absl::CancelledError("cancelled before it started");
  const std::string command = StringMember(arguments, "command");
  const double seconds = arguments.value("timeout", 0.0);
  const absl::Duration timeout = seconds > 0 ? absl::Seconds(seconds) : kDefaultShellTimeout;
  const absl::Time start = absl::Now();

  const auto run = std::make_shared<ShellRun>();
  TAU_ASSIGN_OR_RETURN(const auto child, StartShell(loop, command, context.workplace, run));
  const std::optional<ChildExit> exit =
      run->Follow(start + timeout, context.stop, context.on_output);
  const bool cancelled = !exit && context.stop.stop_requested();
  if (!exit) {
    child->Kill();
    run->Follow(absl::Now() + kKillWait, {}, context.on_output);
  }

  std::string failure;
  if (cancelled) {
    failure = "cancelled";
  } else if (!exit) {
    failure = absl::StrCat("timed out after ", absl::FormatDuration(timeout),
                           " and was killed; pass a larger timeout if it needs longer");
  } else if (exit->code != 0 || exit->signal != 0) {
    failure = exit->ToString();
  }
  auto [text, truncated] = run->Output();
  if (!failure.empty()) {
    absl::StrAppend(&text, text.empty() || text.ends_with('\n') ? "" : "\n", "[", failure, "]");
  }
  return ToolOutcome{text.empty() ? "(no output)" : std::move(text),
                     {{"command", command},
                      {"exit_code", exit ? Json(exit->code - exit->signal) : Json()},
                      {"timed_out", !exit && !cancelled},
                      {"cancelled", cancelled},
                      {"duration_seconds", absl::ToDoubleSeconds(absl::Now() - start)},
                      {"truncation", {{"truncated", truncated}}}},
                     !failure.empty()};
}

}  // namespace

BuiltinTool ShellTool(EventLoop& loop) {
  BuiltinTool tool = DefineTool(
      "shell",
      "Runs a bash command in the working directory, with no input, and returns its stdout and "
      "stderr together: the last 2,000 lines or 50 KiB. Each call starts a new shell.",
      kShellSchema, [&loop](const Json& arguments, const ToolContext& context) {
        return RunShell(loop, arguments, context);
      });
  tool.prompt_snippet = "Run a bash command";
  tool.prompt_guidelines = {
      "Use shell to list and search files, and to build and test. Commands cannot ask for input."};
  tool.sequential = true;
  return tool;
}

}  // namespace tau
