#include "base/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"

namespace tau {
namespace {

constexpr int32_t kReplacement = 0xFFFD;
constexpr int32_t kControlPictures = 0x2400;

// Takes one character from the front of `text`, or one byte that starts none.
int32_t TakeCharacter(string_view& text) {
  int32_t character = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &character);
  text.remove_prefix(length > 0 ? length : 1);
  return length > 0 ? character : kReplacement;
}

void AppendCharacter(int32_t character, std::string& out) {
  std::array<uint8_t, 4> bytes{};
  out.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(character, bytes.data()));
}

// Moves the leading bytes that `keep` accepts from `text` to `out`.
template <typename Predicate>
void MoveWhile(string_view& text, std::string& out, Predicate keep) {
  const size_t length = std::find_if_not(text.begin(), text.end(), keep) - text.begin();
  out.append(text.data(), length);
  text.remove_prefix(length);
}

// Drops the rest of a colour sequence whose ESC has been taken.
bool DropColour(string_view& text) {
  if (text.empty() || text.front() != '[') return false;
  const size_t end = text.find_first_not_of("0123456789;:", 1);
  if (end == string_view::npos || text[end] != 'm') return false;
  text.remove_prefix(end + 1);
  return true;
}

// C1 controls, and the marks that reorder text.
bool IsInvisibleControl(int32_t c) {
  return (c >= 0x7F && c < 0xA0) || (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

}  // namespace

std::string ValidUtf8(string_view text) {
  std::string out;
  out.reserve(text.size());
  while (true) {
    MoveWhile(text, out, [](unsigned char c) { return c < 0x80; });
    if (text.empty()) return out;
    AppendCharacter(TakeCharacter(text), out);
  }
}

string_view Utf8Prefix(string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  size_t end = max_bytes;
  while (end > 0 && max_bytes - end < 3 && IsUtf8Continuation(text[end])) --end;
  return text.substr(0, end);
}

std::string Abbreviate(string_view text, size_t max_bytes) {
  return absl::StrCat(Utf8Prefix(text, max_bytes), text.size() > max_bytes ? "…" : "");
}

std::string FoldCase(string_view text) {
  std::string out;
  while (!text.empty()) {
    AppendCharacter(utf8proc_tolower(utf8proc_toupper(TakeCharacter(text))), out);
  }
  return out;
}

std::string Printable(string_view text) {
  std::string out;
  out.reserve(text.size());
  while (true) {
    MoveWhile(text, out,
              [](unsigned char c) { return (c >= 0x20 && c < 0x7F) || c == '\n' || c == '\t'; });
    if (text.empty()) return out;
    const int32_t character = TakeCharacter(text);
    if (character == '\r' && !text.empty() && text.front() == '\n') continue;
    if (character == '\x1b' && DropColour(text)) continue;
    if (character < 0x20) {
      AppendCharacter(kControlPictures + character, out);
    } else {
      AppendCharacter(IsInvisibleControl(character) ? kReplacement : character, out);
    }
  }
}

std::string PrintableLine(string_view text) {
  std::string out = Printable(text);
  std::ranges::replace_if(out, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  return out;
}

}  // namespace tau
