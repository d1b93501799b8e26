#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/unique_fd.h"
#include "cli/commands/commands.h"

namespace tau::cli {
namespace {

constexpr absl::Duration kLogPoll = absl::Milliseconds(100);

struct LogsOptions {
  std::string plugin;
  int lines = 0;
  bool follow = false;
};

// The lines that are added to a log file from now on, also after it has rotated.
class LogTail {
 public:
  explicit LogTail(std::string path) : path_(std::move(path)) {
    Open();
    lseek(file_.get(), 0, SEEK_END);
  }

  std::vector<std::string> NewLines() {
    struct stat named{};
    struct stat held{};
    fstat(file_.get(), &held);
    const bool rotated = stat(path_.c_str(), &named) == 0 && named.st_ino != held.st_ino;
    std::array<char, 65536> block{};
    for (ssize_t length = 0; (length = read(file_.get(), block.data(), block.size())) > 0;) {
      unfinished_.append(block.data(), length);
    }
    if (rotated) Open();
    std::vector<std::string> lines = absl::StrSplit(unfinished_, '\n');
    unfinished_ = std::move(lines.back());
    lines.pop_back();
    return lines;
  }

 private:
  void Open() { file_.Reset(open(path_.c_str(), O_RDONLY | O_CLOEXEC)); }

  const std::string path_;
  UniqueFd file_;
  std::string unfinished_;
};

// A line of the log: `<time> <LEVEL> [<source>] <text>`.
struct LogLine {
  explicit LogLine(string_view line) {
    const std::pair<string_view, string_view> halves =
        absl::StrSplit(line, absl::MaxSplits(" [", 1));
    const std::pair<string_view, string_view> head =
        absl::StrSplit(halves.first, absl::MaxSplits(' ', 1), absl::SkipEmpty());
    const std::pair<string_view, string_view> tail =
        absl::StrSplit(halves.second, absl::MaxSplits("] ", 1));
    time = head.first;
    level = absl::StripAsciiWhitespace(head.second);
    source = tail.first;
    text = tail.second;
  }

  string_view time, level, source, text;
};

void PrintLogLine(const Context& context, string_view text) {
  const LogLine line(text);
  if (context.json) {
    const Json json = {{"time", std::string(line.time)},
                       {"level", std::string(line.level)},
                       {"source", std::string(line.source)},
                       {"text", std::string(line.text)}};
    return context.out.Print(DumpJson(json));
  }
  context.out.Print(render::Line(text, line.level == "ERROR"  ? render::kError
                                       : line.level == "WARN" ? render::kWarn
                                                              : render::Style{}));
}

// The log names a plugin by its file.
absl::StatusOr<std::string> LogSource(const Client& client, const std::string& plugin) {
  TAU_ASSIGN_OR_RETURN(const api::ListPluginsResponse reply, client.Call(rpc::kListPlugins));
  for (const api::Plugin& known : reply.plugins()) {
    if (known.name() == plugin) return known.file();
  }
  return plugin;
}

absl::Status ShowLogs(const Context& context, const LogsOptions& options) {
  TAU_ASSIGN_OR_RETURN(const Client client, context.Connect());
  // It starts before the call, so that no line falls between the two. Some then come twice.
  LogTail tail(context.paths.log_file());
  api::LogsRequest request;
  request.set_plugin(options.plugin);
  request.set_lines(options.lines);
  TAU_ASSIGN_OR_RETURN(const api::Text recent, client.Call(rpc::kLogs, request));
  std::multiset<string_view> shown;
  for (const string_view line : absl::StrSplit(recent.text(), '\n', absl::SkipEmpty())) {
    PrintLogLine(context, line);
    shown.insert(line);
  }
  if (!options.follow) return absl::OkStatus();
  TAU_ASSIGN_OR_RETURN(const std::string source, LogSource(client, options.plugin));
  while (true) {
    for (const std::string& line : tail.NewLines()) {
      if (!options.plugin.empty() && LogLine(line).source != source) continue;
      if (shown.extract(line).empty()) PrintLogLine(context, line);
    }
    shown.clear();
    absl::SleepFor(kLogPoll);
  }
}

}  // namespace

void AddLogsCommand(Command root) {
  Command logs = root.Add("logs", "Print the end of the log, which holds what plugins print");
  auto& options = logs.Keep<LogsOptions>();
  logs.OptionalArgument("PLUGIN", options.plugin, "Only this plugin's lines")
      .Flag("-f,--follow", options.follow, "Go on to print each new line")
      .Option("-n,--lines", "N", options.lines, "How many lines to start with. Default: 200")
      .Run([&](const Context& context) { return ShowLogs(context, options); });
}

}  // namespace tau::cli
