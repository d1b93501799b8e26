#include "tools/text_edits.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace tau {
namespace {

constexpr size_t kMaxReplacements = 1'000'000;

std::string WithLf(string_view text) { return absl::StrReplaceAll(text, {{"\r\n", "\n"}}); }

// A text with each CRLF read as LF, which can find its way back to the original.
class LfText {
 public:
  explicit LfText(string_view original) : text_(WithLf(original)) {
    for (size_t at = original.find("\r\n"); at != string_view::npos;
         at = original.find("\r\n", at + 2)) {
      crlf_offsets_.push_back(at - crlf_offsets_.size());
    }
  }

  // Takes linear time, which string::find does not promise.
  size_t Find(string_view wanted, size_t from) const {
    const void* found =
        memmem(text_.data() + from, text_.size() - from, wanted.data(), wanted.size());
    return found == nullptr ? string_view::npos : static_cast<const char*>(found) - text_.data();
  }

  size_t LineAt(size_t offset) const {
    return 1 + std::count(text_.begin(), text_.begin() + offset, '\n');
  }

  size_t OriginalOffset(size_t offset) const {
    return offset + (std::ranges::lower_bound(crlf_offsets_, offset) - crlf_offsets_.begin());
  }

  // A last line without an ending goes by the one before it. Offsets must not decrease.
  bool LineHasCrlf(size_t offset) {
    if (offset >= next_line_) {
      const size_t end = text_.find('\n', offset);
      const bool last = end == std::string::npos;
      line_has_crlf_ = std::ranges::binary_search(crlf_offsets_, last ? text_.rfind('\n') : end);
      next_line_ = last ? text_.size() : end + 1;
    }
    return line_has_crlf_;
  }

 private:
  std::string text_;
  // Of each LF in `text_` that was a CRLF.
  std::vector<size_t> crlf_offsets_;
  // The line that LineHasCrlf saw last.
  size_t next_line_ = 0;
  bool line_has_crlf_ = false;
};

struct EditMatch {
  size_t begin;
  size_t end;
  size_t edit;
};

absl::Status AddMatches(const LfText& text, const TextEdit& edit, size_t index,
                        std::vector<EditMatch>& matches) {
  const auto refuse = [&](string_view problem) {
    return absl::InvalidArgumentError(absl::StrCat("edits[", index, "].old_text ", problem));
  };
  const std::string wanted = WithLf(edit.old_text);
  if (wanted.empty()) return refuse("is empty. To fill a new or empty file, use the write tool.");
  size_t at = text.Find(wanted, 0);
  if (at == string_view::npos) {
    return refuse(
        "was not found. It must match the file as it was before this call, with its whitespace: "
        "read the file again and copy the text.");
  }
  if (const size_t again = text.Find(wanted, at + 1);
      again != string_view::npos && !edit.replace_all) {
    return refuse(absl::StrCat("occurs more than once, on lines ", text.LineAt(at), " and ",
                               text.LineAt(again),
                               ". Include more of the text around it, or set replace_all."));
  }
  for (; at != string_view::npos; at = text.Find(wanted, at + wanted.size())) {
    if (matches.size() == kMaxReplacements) {
      return refuse(absl::StrCat("brings the replacements over the limit of ", kMaxReplacements,
                                 ". Use the shell tool."));
    }
    matches.push_back({at, at + wanted.size(), index});
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<EditedText> ApplyEdits(string_view original, std::span<const TextEdit> edits) {
  LfText text(original);
  std::vector<EditMatch> matches;
  for (size_t i = 0; i < edits.size(); ++i) {
    TAU_RETURN_IF_ERROR(AddMatches(text, edits[i], i, matches));
  }
  std::ranges::sort(matches, {}, &EditMatch::begin);

  EditedText edited{.replacements = matches.size()};
  size_t copied = 0;
  for (size_t i = 0; i < matches.size(); ++i) {
    const EditMatch& match = matches[i];
    if (i == 0) {
      edited.first_changed_line = text.LineAt(match.begin);
    } else if (match.begin < matches[i - 1].end) {
      return absl::InvalidArgumentError(
          absl::StrCat("edits[", matches[i - 1].edit, "] and edits[", match.edit,
                       "] overlap on line ", text.LineAt(match.begin), ". Join them into one."));
    }
    const std::string& new_text = edits[match.edit].new_text;
    const size_t begin = text.OriginalOffset(match.begin);
    absl::StrAppend(&edited.text, original.substr(copied, begin - copied),
                    text.LineHasCrlf(match.begin)
                        ? absl::StrReplaceAll(WithLf(new_text), {{"\n", "\r\n"}})
                        : new_text);
    copied = text.OriginalOffset(match.end);
    if (edited.text.size() + original.size() - copied > kMaxEditedBytes) {
      return absl::ResourceExhaustedError(
          absl::StrCat("the result would be over the limit of ", kMaxEditedBytes, " bytes."));
    }
  }
  absl::StrAppend(&edited.text, original.substr(copied));
  return edited;
}

}  // namespace tau
