#include "tools/output_tail.h"

#include <algorithm>
#include <bit>

#include "absl/strings/str_cat.h"
#include "tools/tool_support.h"

namespace tau {
namespace {

// The longest end of `text` that has at most `max_bytes` and splits no character.
string_view Utf8Suffix(string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  text.remove_prefix(text.size() - max_bytes);
  for (int i = 0; i < 3 && IsUtf8Continuation(text.front()); ++i) text.remove_prefix(1);
  return text;
}

size_t UnfinishedCharacterSize(string_view text) {
  for (size_t size = 1; size <= std::min<size_t>(3, text.size()); ++size) {
    const char byte = text[text.size() - size];
    if (IsUtf8Continuation(byte)) continue;
    const size_t announced = std::countl_one(static_cast<unsigned char>(byte));
    return announced > size ? size : 0;
  }
  return 0;
}

string_view LastLines(string_view text, size_t count) {
  for (size_t start = text.size(); start > 1; --start) {
    if (text[start - 2] == '\n' && --count == 0) return text.substr(start - 1);
  }
  return text;
}

}  // namespace

void OutputTail::Append(string_view bytes) {
  total_bytes_ += bytes.size();
  absl::StrAppend(&buffer_, bytes);
  if (buffer_.size() > 4 * kMaxResultBytes) buffer_.erase(0, buffer_.size() - kMaxResultBytes);
}

OutputTail::Kept OutputTail::Result() const {
  const std::string text = ValidUtf8(buffer_);
  string_view kept = LastLines(Utf8Suffix(text, kMaxKeptBytes), kMaxKeptLines);
  if (kept.size() == text.size()) return {text};
  return {absl::StrCat("[Truncated to the end of ", total_bytes_,
                       " bytes of output. To see more, send it to a file or filter it.]\n", kept),
          true};
}

std::string OutputTail::TakeNews() {
  const uint64_t unsent = total_bytes_ - seen_bytes_ + held_bytes_;
  const bool flood = unsent > kMaxKeptBytes;
  string_view news = flood ? Utf8Suffix(buffer_, kMaxKeptBytes)
                           : string_view(buffer_).substr(buffer_.size() - unsent);
  seen_bytes_ = total_bytes_;
  held_bytes_ = UnfinishedCharacterSize(news);
  news.remove_suffix(held_bytes_);
  return absl::StrCat(flood ? "\n[…]\n" : "", ValidUtf8(news));
}

}  // namespace tau
