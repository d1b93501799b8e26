#include "config/section.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/duration.h"
#include "config/nearest.h"

namespace tau {
namespace {

constexpr size_t kMaxWarnings = 50;

std::string FoldKey(string_view key) {
  std::string folded = absl::AsciiStrToLower(key);
  std::erase_if(folded, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return folded;
}

// Whether the entry is there only for aliases to refer to.
bool HoldsAnchors(const YamlNode::Entry& entry) {
  const auto& inner = entry.value->entries;
  return entry.value->anchored || (!inner.empty() && std::ranges::all_of(inner, [](const auto& e) {
           return e.value->anchored;
         }));
}

// Whether the entry, or one inside it, looks like a setting that restricts a plugin.
bool LooksRestricting(const YamlNode::Entry& entry) {
  static const std::vector<std::string> kRestricting = {"onfailure", "sandbox", "sha256"};
  const std::string key = FoldKey(entry.key);
  return std::ranges::any_of(kRestricting,
                             [&](const auto& name) { return key.starts_with(name); }) ||
         !NearestName(key, kRestricting).empty() ||
         std::ranges::any_of(entry.value->entries, LooksRestricting);
}

}  // namespace

void Findings::Fail(int line, string_view message) {
  error.Update(absl::InvalidArgumentError(MessageAt(file, line, message)));
}

void Findings::Warn(int line, string_view message) {
  if (warnings.size() > kMaxWarnings) return;
  if (warnings.size() == kMaxWarnings) message = "further warnings are left out.";
  warnings.push_back(MessageAt(file, line, message));
}

Section::Section(const YamlNode& node, std::string name, Findings& findings)
    : node_(node), name_(std::move(name)), findings_(findings) {
  if (node.kind == YamlNode::Kind::kList ? !node.entries.empty() : !node.text.empty()) {
    findings.Fail(node.line, absl::StrCat(name_.empty() ? "the file" : name_,
                                          " must be a block of `key: value` lines."));
  }
}

void Section::Read(string_view key, std::string& target) {
  if (std::string text = Text(key); !text.empty()) target = std::move(text);
}

void Section::Read(string_view key, bool& target) {
  std::optional<bool> value;
  Read(key, value);
  target = value.value_or(target);
}

void Section::Read(string_view key, std::optional<bool>& target) {
  const std::string text = absl::AsciiStrToLower(Text(key));
  if (text == "true" || text == "yes" || text == "on") {
    target = true;
  } else if (text == "false" || text == "no" || text == "off") {
    target = false;
  } else if (!text.empty()) {
    Reject(key, absl::StrCat("must be true or false, not `", text, "`."));
  }
}

void Section::Read(string_view key, int& target) {
  const double value = Number(key).value_or(0);
  if (value != std::floor(value) || value > INT_MAX) {
    Reject(key, absl::StrCat("must be a whole number of at most ", INT_MAX, "."));
  } else if (value != 0) {
    target = static_cast<int>(value);
  }
}

void Section::Read(string_view key, double& target) {
  if (const double value = Number(key).value_or(0); value != 0) target = value;
}

void Section::Read(string_view key, std::optional<double>& target) {
  if (const std::optional<double> value = Number(key)) target = value;
}

void Section::Read(string_view key, absl::Duration& target) {
  const std::string text = Text(key);
  if (text.empty()) return;
  const std::optional<absl::Duration> value = ParseGoDuration(absl::AsciiStrToLower(text));
  if (!value || *value < absl::ZeroDuration()) {
    Reject(key, absl::StrCat("must be a duration with its unit, such as 500ms, 30s or 1h30m, not `",
                             text, "`."));
  } else if (*value != absl::ZeroDuration()) {
    target = *value;
  }
}

void Section::Read(string_view key, std::vector<std::string>& target) {
  const YamlNode* node = Find(key);
  if (node == nullptr) return;
  if (!node->text.empty()) target.push_back(node->text);
  for (const YamlNode::Entry& item : node->entries) {
    if (node->kind == YamlNode::Kind::kList && !item.value->text.empty()) {
      target.push_back(item.value->text);
    } else {
      findings_.Fail(item.line,
                     absl::StrCat(Path(key), " must be a list of words or paths. A lone ",
                                  "`~` needs quotes."));
    }
  }
}

std::string Section::Choice(string_view key, std::initializer_list<string_view> choices) {
  const std::string text = Text(key);
  if (text.empty()) return "";
  for (const string_view choice : choices) {
    if (FoldKey(choice) == FoldKey(text)) return std::string(choice);
  }
  Reject(key, absl::StrCat("must be ", absl::StrJoin(choices, " or "), ", not `", text, "`."));
  return "";
}

const YamlNode* Section::Find(string_view key) {
  const YamlNode::Entry* entry = FindEntry(key);
  return entry == nullptr ? nullptr : entry->value.get();
}

Section Section::Child(string_view key) {
  static const YamlNode kAbsent;
  const YamlNode* node = Find(key);
  return {node == nullptr ? kAbsent : *node, Path(key), findings_};
}

Section Section::Child(string_view key, const YamlNode::Entry& entry) {
  return {*entry.value, absl::StrCat(Path(key), entry.key.empty() ? "[]" : ".", entry.key),
          findings_};
}

void Section::Ignore(std::initializer_list<string_view> keys) {
  for (const string_view key : keys) asked_.emplace_back(key);
}

void Section::Reject(string_view key, string_view complaint) {
  const YamlNode::Entry* entry = FindEntry(key);
  findings_.Fail(entry == nullptr ? node_.line : entry->line,
                 absl::StrCat(Path(key), " ", complaint));
}

std::vector<const YamlNode::Entry*> Section::Unread() const {
  std::set<std::string> known;
  for (const std::string& key : asked_) known.insert(FoldKey(key));
  std::vector<const YamlNode::Entry*> unread;
  for (const YamlNode::Entry& entry : node_.entries) {
    if (!known.contains(FoldKey(entry.key))) unread.push_back(&entry);
  }
  return unread;
}

void Section::Finish() {
  for (const YamlNode::Entry* entry : Unread()) {
    if (name_.empty() && HoldsAnchors(*entry) && NearestName(entry->key, asked_).empty()) continue;
    if (LooksRestricting(*entry)) {
      findings_.Fail(entry->line, absl::StrCat(UnknownKey(*entry),
                                               " on_failure, sandbox and sha256 count only when "
                                               "spelled so, under host.plugins.<file name>."));
    } else {
      findings_.Warn(entry->line, UnknownKey(*entry));
    }
  }
}

void Section::FinishStrictly(std::initializer_list<string_view> harmless) {
  for (const YamlNode::Entry* entry : Unread()) {
    if (std::ranges::count(harmless, NearestName(entry->key, asked_)) > 0) {
      findings_.Warn(entry->line, UnknownKey(*entry));
    } else {
      findings_.Fail(entry->line, UnknownKey(*entry));
    }
  }
}

const YamlNode::Entry* Section::FindEntry(string_view key) {
  asked_.emplace_back(key);
  const std::string folded = FoldKey(key);
  const YamlNode::Entry* found = nullptr;
  // Merged entries come last, and give way.
  for (const YamlNode::Entry& entry : node_.entries) {
    if (FoldKey(entry.key) != folded) continue;
    if (found == nullptr) {
      found = &entry;
    } else if (!entry.merged) {
      findings_.Fail(entry.line, absl::StrCat("`", entry.key, "` repeats `", found->key,
                                              "` of line ", found->line, "; keep one."));
    }
  }
  return found;
}

std::string Section::Text(string_view key) {
  const YamlNode* node = Find(key);
  if (node == nullptr) return "";
  if (node->kind == YamlNode::Kind::kList || node->kind == YamlNode::Kind::kMap) {
    Reject(key, "must be one value, not a list or a block.");
  }
  return std::string(absl::StripAsciiWhitespace(node->text));
}

std::optional<double> Section::Number(string_view key) {
  const std::string text = Text(key);
  if (text.empty()) return std::nullopt;
  const std::optional<Json> number = YamlNumber(text);
  if (number && number->get<double>() >= 0) return number->get<double>();
  Reject(key, absl::StrCat("must be a number that is not negative, not `", text, "`."));
  return std::nullopt;
}

std::string Section::UnknownKey(const YamlNode::Entry& entry) const {
  return absl::StrCat("unknown key `", Path(entry.key), "`", DidYouMean(entry.key, asked_));
}

std::string Section::Path(string_view key) const {
  return absl::StrCat(name_, name_.empty() ? "" : ".", key);
}

}  // namespace tau
