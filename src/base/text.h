#ifndef TAU_BASE_TEXT_H_
#define TAU_BASE_TEXT_H_

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"

namespace tau {

// Debian builds Abseil with a string_view of its own, which StrCat and the rest insist on.
using absl::string_view;

// The byte order mark that some editors put at the start of a file.
inline constexpr char kUtf8Bom[] = "\xEF\xBB\xBF";

// Whether the byte is a character's second or later one.
inline bool IsUtf8Continuation(char byte) { return (byte & 0xC0) == 0x80; }

// Replaces each byte that is not part of a UTF-8 character with U+FFFD.
std::string ValidUtf8(string_view text);

// The longest start of `text` that has at most `max_bytes` and splits no character.
string_view Utf8Prefix(string_view text, size_t max_bytes);

// `text`, or its first `max_bytes` followed by an ellipsis.
std::string Abbreviate(string_view text, size_t max_bytes);

// The same for all spellings that differ only in letter case, in any script.
std::string FoldCase(string_view text);

// Valid UTF-8 that cannot steer a terminal: CRLF becomes LF, colour sequences are dropped, and any
// other control character but LF and tab is shown as a visible symbol.
std::string Printable(string_view text);

// Like Printable, with line breaks and tabs turned into spaces.
std::string PrintableLine(string_view text);

}  // namespace tau

#endif  // TAU_BASE_TEXT_H_
