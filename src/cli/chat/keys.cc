#include "cli/chat/keys.h"

#include <algorithm>
#include <map>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace tau::cli {
namespace {

constexpr char kEscapeByte = '\x1b';
constexpr string_view kPasteEnd = "\x1b[201~";
constexpr int kPasteStart = 200;
constexpr int kOtherKey = 27;

enum Modifier { kShift = 1, kAlt = 2, kCtrl = 4 };

template <typename Code>
std::string NameIn(const std::map<Code, const char*>& names, Code code) {
  const auto found = names.find(code);
  return found == names.end() ? "" : found->second;
}

std::string AsciiKeyName(char byte) {
  // clang-format off
  static const std::map<char, const char*> kNames = {
      {'\0', "ctrl+@"}, {'\b', "backspace"}, {'\t', "tab"}, {'\r', "enter"}, {'\x1b', "escape"},
      {'\x1c', "ctrl+backslash"}, {'\x1d', "ctrl+right_square_bracket"},
      {'\x1e', "ctrl+circumflex_accent"}, {'\x1f', "ctrl+underscore"}, {'\x7f', "backspace"},
      {' ', "space"}, {'!', "exclamation_mark"}, {'"', "quotation_mark"}, {'#', "number_sign"},
      {'$', "dollar_sign"}, {'%', "percent_sign"}, {'&', "ampersand"}, {'\'', "apostrophe"},
      {'(', "left_parenthesis"}, {')', "right_parenthesis"}, {'*', "asterisk"}, {'+', "plus"},
      {',', "comma"}, {'-', "minus"}, {'.', "full_stop"}, {'/', "slash"}, {':', "colon"},
      {';', "semicolon"}, {'<', "less_than_sign"}, {'=', "equals_sign"},
      {'>', "greater_than_sign"}, {'?', "question_mark"}, {'@', "at"},
      {'[', "left_square_bracket"}, {'\\', "backslash"}, {']', "right_square_bracket"},
      {'^', "circumflex_accent"}, {'_', "underscore"}, {'`', "grave_accent"},
      {'{', "left_curly_bracket"}, {'|', "vertical_line"}, {'}', "right_curly_bracket"},
      {'~', "tilde"}};
  // clang-format on
  if (std::string name = NameIn(kNames, byte); !name.empty()) return name;
  return byte < ' ' ? "ctrl+" + std::string(1, static_cast<char>('a' + byte - 1))
                    : std::string(1, byte);
}

std::string WithModifiers(const std::string& name, int modifiers) {
  return absl::StrCat(modifiers & kAlt ? "alt+" : "", modifiers & kCtrl ? "ctrl+" : "",
                      modifiers & kShift ? "shift+" : "", name);
}

// The key of `ESC [ numbers last` or `ESC O last`. Empty if it is unknown.
std::string SequenceKeyName(const std::vector<int>& numbers, char last) {
  static const std::map<char, const char*> kByLetter = {
      {'A', "up"}, {'B', "down"}, {'C', "right"}, {'D', "left"}, {'F', "end"},      {'H', "home"},
      {'P', "f1"}, {'Q', "f2"},   {'R', "f3"},    {'S', "f4"},   {'Z', "shift+tab"}};
  static const std::map<int, const char*> kByNumber = {
      {1, "home"}, {2, "insert"}, {3, "delete"}, {4, "end"}, {5, "pageup"}, {6, "pagedown"},
      {7, "home"}, {8, "end"},    {15, "f5"},    {17, "f6"}, {18, "f7"},    {19, "f8"},
      {20, "f9"},  {21, "f10"},   {23, "f11"},   {24, "f12"}};
  // Terminals that tell Shift-Enter from Enter send the key's own code, in one of two forms.
  if (last == 'u' || (last == '~' && numbers[0] == kOtherKey)) {
    const int code = numbers[last == 'u' ? 0 : 2];
    return code >= 0 && code < 0x80 ? AsciiKeyName(static_cast<char>(code)) : "";
  }
  return last == '~' ? NameIn(kByNumber, numbers[0]) : NameIn(kByLetter, last);
}

size_t CharacterBytes(unsigned char first) {
  return first < 0xC0 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
}

}  // namespace

std::vector<Key> KeyDecoder::Feed(string_view bytes) {
  absl::StrAppend(&pending_, bytes);
  std::vector<Key> keys;
  string_view rest = pending_;
  while (!rest.empty() && (paste_ ? TakePaste(rest, keys) : TakeKey(rest, keys))) {
  }
  pending_.erase(0, pending_.size() - rest.size());
  return keys;
}

std::vector<Key> KeyDecoder::Flush() {
  const bool escape = pending_ == std::string(1, kEscapeByte);
  pending_.clear();
  return escape ? std::vector<Key>{{"escape"}} : std::vector<Key>{};
}

bool KeyDecoder::TakeKey(string_view& rest, std::vector<Key>& keys) {
  if (rest.front() == kEscapeByte) return TakeSequence(rest, keys);
  const auto first = static_cast<unsigned char>(rest.front());
  size_t length = CharacterBytes(first);
  if (rest.size() < length) return false;
  // A byte that starts no character must not swallow the keys after it.
  if (ValidUtf8(rest.substr(0, length)).size() != length) length = 1;
  const std::string text = ValidUtf8(rest.substr(0, length));
  keys.push_back(
      {first < 0x80 ? AsciiKeyName(rest.front()) : text, first < ' ' || first == 0x7F ? "" : text});
  rest.remove_prefix(length);
  return true;
}

bool KeyDecoder::TakeSequence(string_view& rest, std::vector<Key>& keys) {
  if (rest.size() < 2) return false;
  if (rest[1] != '[' && rest[1] != 'O') {
    const bool alone = rest[1] == kEscapeByte || rest[1] == '\x03' || rest[1] == '\x04' ||
                       static_cast<unsigned char>(rest[1]) >= 0x80;
    keys.push_back({alone ? "escape" : WithModifiers(AsciiKeyName(rest[1]), kAlt)});
    rest.remove_prefix(alone ? 1 : 2);
    return true;
  }
  const size_t end = rest.find_first_not_of("0123456789;:<=>?", 2);
  if (end == string_view::npos) return false;
  std::vector<int> numbers;
  for (const string_view digits : absl::StrSplit(rest.substr(2, end - 2), ';')) {
    if (!absl::SimpleAtoi(digits, &numbers.emplace_back())) numbers.back() = 0;
  }
  const char last = rest[end];
  const bool report = last == 'R' && numbers.size() == 2;
  numbers.resize(3);
  rest.remove_prefix(end + 1);
  if (report) {
    keys.push_back({.name = Key::kCursorReport, .row = numbers[0] - 1});
  } else if (last == '~' && numbers[0] == kPasteStart) {
    paste_.emplace();
  } else if (const std::string name = SequenceKeyName(numbers, last); !name.empty()) {
    keys.push_back({WithModifiers(name, std::max(numbers[1] - 1, 0))});
  }
  return true;
}

bool KeyDecoder::TakePaste(string_view& rest, std::vector<Key>& keys) {
  const size_t end = rest.find(kPasteEnd);
  // The end marker may be split between two reads.
  const size_t taken = std::min(end, rest.size() - std::min(rest.size(), kPasteEnd.size() - 1));
  absl::StrAppend(&*paste_, rest.substr(0, taken));
  rest.remove_prefix(taken);
  if (end == string_view::npos) return false;
  rest.remove_prefix(kPasteEnd.size());
  keys.push_back(
      {Key::kPaste, ValidUtf8(absl::StrReplaceAll(*paste_, {{"\r\n", "\n"}, {"\r", "\n"}}))});
  paste_.reset();
  return true;
}

}  // namespace tau::cli
