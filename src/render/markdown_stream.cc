#include "render/markdown_stream.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace tau::render {
namespace {

// A rest below both sizes is left whole, so that a retry can still take a short answer back.
constexpr int kLinesBeforeCut = 6;
constexpr size_t kBytesBeforeCut = 400;

// The run of backticks or tildes that starts `line`, if it makes a code fence.
string_view FenceOf(string_view line) {
  line = absl::StripLeadingAsciiWhitespace(line);
  if (!absl::StartsWith(line, "```") && !absl::StartsWith(line, "~~~")) return "";
  const string_view fence = line.substr(0, line.find_first_not_of(line.front()));
  const bool inline_code = line.front() == '`' && absl::StrContains(line.substr(fence.size()), '`');
  return inline_code ? "" : fence;
}

bool StartsListItem(string_view line) {
  const size_t marker = line.find_first_not_of("0123456789");
  return marker != string_view::npos &&
         absl::StrContains(marker > 0 ? ".)" : "-+*", line[marker]) &&
         line.substr(marker + 1, 1) == " ";
}

}  // namespace

std::vector<MarkdownStream::Piece> MarkdownStream::Append(string_view text) {
  absl::StrAppend(&text_, text);
  if (!absl::StrContains(text, '\n')) {
    absl::StrAppend(&rest_.markdown, text);
    return {};
  }
  const std::string pending = absl::StrCat(string_view(rest_.markdown).substr(scanned_), text);
  rest_.markdown.resize(scanned_);
  std::vector<Piece> settled;
  size_t start = 0;
  for (size_t end = 0; (end = pending.find('\n', start)) != std::string::npos; start = end + 1) {
    const string_view line = string_view(pending).substr(start, end + 1 - start);
    if (const Cut cut = CutBefore(line); cut != Cut::kNone) {
      const std::string reopening = fence_.empty() ? "" : fence_ + "\n";
      settled.push_back(std::exchange(rest_, {reopening, cut == Cut::kWithinBlock}));
      lines_ = 0;
    }
    Pass(line);
  }
  scanned_ = rest_.markdown.size();
  rest_.markdown.append(pending, start);
  return settled;
}

MarkdownStream::Piece MarkdownStream::TakeRest() {
  MarkdownStream finished = std::exchange(*this, {});
  text_ = std::move(finished.text_);
  return std::move(finished.rest_);
}

MarkdownStream::Cut MarkdownStream::CutBefore(string_view line) const {
  if (lines_ < kLinesBeforeCut && rest_.markdown.size() < kBytesBeforeCut) return Cut::kNone;
  if (!fence_.empty()) {
    const bool is_code = FenceOf(line).empty() && !absl::StripAsciiWhitespace(line).empty();
    const bool has_code = lines_ > 1 && !after_blank_;
    return is_code && has_code && !fence_indented_ ? Cut::kWithinBlock : Cut::kNone;
  }
  if (absl::ascii_isspace(line.front())) return Cut::kNone;
  if (after_blank_) return Cut::kBetweenBlocks;
  return in_list_ && StartsListItem(line) ? Cut::kWithinBlock : Cut::kNone;
}

void MarkdownStream::Pass(string_view line) {
  const string_view trimmed = absl::StripAsciiWhitespace(line);
  const string_view fence = FenceOf(line);
  if (fence_.empty()) {
    fence_ = std::string(fence);
    fence_indented_ = line.front() == ' ';
    if (!absl::ascii_isspace(line.front())) in_list_ = StartsListItem(line);
  } else if (fence == trimmed && absl::StartsWith(fence, fence_)) {
    fence_.clear();
  }
  after_blank_ = trimmed.empty();
  absl::StrAppend(&rest_.markdown, line);
  ++lines_;
}

}  // namespace tau::render
