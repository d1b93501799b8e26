#include "host/plugin_output.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/json.h"
#include "host/handshake.h"

namespace tau {
namespace {

// One more than the log takes, so that it marks the cut.
constexpr size_t kMaxOutputLineBytes = (size_t{16} << 10) + 1;
constexpr size_t kLastLines = 8;
constexpr size_t kLastLineBytes = 200;

bool BeginsPanic(string_view line) {
  return absl::StartsWith(line, "panic: ") || absl::StartsWith(line, "fatal error: ") ||
         absl::StartsWith(line, "Fatal Python error: ");
}

std::optional<LeveledLine> ReadHclogLine(string_view line) {
  if (!absl::StartsWith(line, "{")) return std::nullopt;
  const auto entry = ParseJson(line);
  if (!entry.ok() || !Member(*entry, "@message").is_string()) return std::nullopt;
  LeveledLine read{ParseLogLevel(StringMember(*entry, "@level")), StringMember(*entry, "@message")};
  for (const auto& [key, value] : entry->items()) {
    if (key.starts_with('@')) continue;
    absl::StrAppend(&read.text, " ", key, "=",
                    value.is_string() ? value.get<std::string>() : DumpJson(value));
  }
  return read;
}

}  // namespace

LeveledLine ReadLogLine(string_view line) {
  if (auto read = ReadHclogLine(line)) return *std::move(read);
  for (const char* level : {"TRACE", "DEBUG", "INFO", "WARN", "ERROR"}) {
    if (absl::ConsumePrefix(&line, absl::StrCat("[", level, "]"))) {
      return {ParseLogLevel(level), std::string(absl::StripLeadingAsciiWhitespace(line))};
    }
  }
  return {BeginsPanic(line) ? LogLevel::kError : LogLevel::kInfo, std::string(line)};
}

std::optional<std::string> PluginOutput::Add(Stream stream, string_view bytes) {
  const std::scoped_lock lock(mu_);
  std::optional<std::string> handshake;
  std::string& line = partial_[stream];
  while (!bytes.empty()) {
    const size_t end = bytes.find('\n');
    line.append(bytes.data(), std::min({end, bytes.size(), kMaxOutputLineBytes - line.size()}));
    if (end == string_view::npos) break;
    bytes.remove_prefix(end + 1);
    if (stream == kStdout && !handshake_seen_ && LooksLikeHandshake(line)) {
      handshake_seen_ = true;
      handshake = line;
    } else {
      Record(line);
    }
    line.clear();
  }
  return handshake;
}

void PluginOutput::Flush() {
  const std::scoped_lock lock(mu_);
  for (std::string& line : partial_) Record(std::exchange(line, ""));
}

std::string PluginOutput::LastWords() const {
  const std::scoped_lock lock(mu_);
  const std::string last = absl::StrJoin(last_lines_, "\n");
  return Printable(panic_.empty() ? last : absl::StrCat(panic_, "\n…\n", last));
}

void PluginOutput::Record(string_view line) {
  line = absl::StripTrailingAsciiWhitespace(line);
  if (line.empty()) return;
  LeveledLine read;
  if (log_->Admit()) {
    read = ReadLogLine(line);
    log_->Write(read.level, read.text);
    line = read.text;
  }
  if (read.level == LogLevel::kDebug) return;
  last_lines_.push_back(Abbreviate(line, kLastLineBytes));
  if (last_lines_.size() <= kLastLines) return;
  if (BeginsPanic(last_lines_.front())) panic_ = std::move(last_lines_.front());
  last_lines_.pop_front();
}

}  // namespace tau
