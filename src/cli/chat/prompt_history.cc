#include "cli/chat/prompt_history.h"

#include <fcntl.h>

#include <fstream>

#include "base/files.h"
#include "base/json.h"
#include "base/unique_fd.h"

namespace tau::cli {
namespace {

constexpr size_t kHistoryEntries = 1000;
constexpr size_t kLargestSavedEntry = 16 << 10;
constexpr mode_t kHistoryMode = 0600;

}  // namespace

PromptHistory::PromptHistory(std::string path) : path_(std::move(path)) {
  std::ifstream file(path_);
  for (std::string line; std::getline(file, line);) {
    const Json entry = ParseJson(line).value_or(Json());
    if (entry.is_string()) entries_.push_back(entry.get<std::string>());
  }
  if (entries_.size() > 2 * kHistoryEntries) {
    entries_.erase(entries_.begin(), entries_.end() - kHistoryEntries);
    std::string kept;
    for (const std::string& entry : entries_) kept += DumpJson(entry) + "\n";
    WriteFileAtomically(path_, kept, kHistoryMode).IgnoreError();
  }
  Rewind();
}

void PromptHistory::Add(const std::string& text) {
  if (entries_.empty() || entries_.back() != text) {
    entries_.push_back(text);
    if (text.size() <= kLargestSavedEntry) {
      const UniqueFd file(
          open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, kHistoryMode));
      WriteAll(file.get(), DumpJson(text) + "\n").IgnoreError();
    }
  }
  Rewind();
}

std::optional<std::string> PromptHistory::Step(int direction, const std::string& current) {
  if (position_ == (direction < 0 ? 0 : entries_.size())) return std::nullopt;
  if (position_ == entries_.size()) draft_ = current;
  position_ += direction;
  return position_ == entries_.size() ? draft_ : entries_[position_];
}

}  // namespace tau::cli
