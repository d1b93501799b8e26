#include "daemon/log_tail.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/files.h"

namespace tau {
namespace {

// Above the size at which the log rotates.
constexpr size_t kMaxLogBytes = size_t{32} << 20;

bool IsFrom(string_view line, const std::vector<std::string>& sources) {
  const string_view rest = line.substr(std::min(line.find('['), line.size()));
  return sources.empty() || std::ranges::any_of(sources, [&](const std::string& source) {
           return absl::StartsWith(rest, absl::StrCat("[", source, "] "));
         });
}

}  // namespace

std::string TailOfLog(const std::string& path, const std::vector<std::string>& sources,
                      size_t count) {
  std::vector<std::string> newest_first;
  for (const std::string& file :
       {path, std::filesystem::path(path).replace_extension(".1.log").string()}) {
    if (newest_first.size() >= count) break;
    const std::string text = ReadFile(file, kMaxLogBytes).value_or("");
    const std::vector<string_view> lines = absl::StrSplit(text, '\n', absl::SkipEmpty());
    for (auto line = lines.rbegin(); line != lines.rend() && newest_first.size() < count; ++line) {
      if (IsFrom(*line, sources)) newest_first.emplace_back(*line);
    }
  }
  std::string tail;
  for (auto line = newest_first.rbegin(); line != newest_first.rend(); ++line)
    absl::StrAppend(&tail, *line, "\n");
  return ValidUtf8(tail);
}

}  // namespace tau
