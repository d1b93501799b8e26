#ifndef TAU_TOOLS_TEXT_EDITS_H_
#define TAU_TOOLS_TEXT_EDITS_H_

#include <span>
#include <string>

#include "base/status.h"
#include "base/text.h"

namespace tau {

// Of a file, before and after its edits.
inline constexpr size_t kMaxEditedBytes = size_t{64} << 20;

struct TextEdit {
  std::string old_text;
  std::string new_text;
  bool replace_all = false;
};

struct EditedText {
  std::string text;
  size_t replacements = 0;
  size_t first_changed_line = 0;
};

// Applies every edit, or says which one cannot be applied and why. Each is matched against
// `original`, where CRLF and LF count as the same. New lines end in CRLF where the line that they
// replace did, and every byte outside the matches stays as it is.
absl::StatusOr<EditedText> ApplyEdits(string_view original, std::span<const TextEdit> edits);

}  // namespace tau

#endif  // TAU_TOOLS_TEXT_EDITS_H_
