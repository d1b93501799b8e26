#include "config/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/files.h"

namespace tau {
namespace {

using Kind = YamlNode::Kind;

constexpr size_t kMaxYamlBytes = size_t{1} << 20;
constexpr size_t kMaxExpandedBytes = size_t{16} << 20;
constexpr size_t kBytesPerValue = 32;
constexpr size_t kMaxYamlDepth = 64;

// Builds the tree from yaml-cpp's events, since its own tree has no merge keys and no limits.
// Reports a fault as the parser does, by throwing.
class TreeBuilder : public YAML::EventHandler {
 public:
  YamlPtr root() const { return root_; }
  int last_line() const { return mark_.line + 1; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Open(mark, Kind::kNull, anchor);
    Close();
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    YamlNode& node = Open(mark, Kind::kScalar, anchor);
    node.text = ValidUtf8(value);
    node.quoted = tag == "!" || tag == "tag:yaml.org,2002:str";
    Count(value.size());
    Close();
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    mark_ = mark;
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) Fail("this alias is inside the block that it names");
    CheckDepth(found->second.height);
    Count(found->second.bytes);
    Add(found->second);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Open(mark, Kind::kList, anchor);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(mark, Kind::kMap, anchor);
  }
  void OnMapEnd() override { Close(); }

 private:
  struct Finished {
    YamlPtr node;
    size_t bytes = 0;
    size_t height = 0;
  };
  struct Unfinished {
    YamlNode node;
    YAML::anchor_t anchor = 0;
    size_t bytes_before = 0;
    size_t height = 1;
    // Of a map: the key that waits for its value, the keys so far, and what `<<` names.
    YamlPtr key;
    std::set<std::string> keys;
    std::vector<YamlPtr> merges;
  };

  [[noreturn]] void Fail(const std::string& message) const {
    throw YAML::Exception(mark_, message);
  }

  void CheckDepth(size_t height) const {
    if (open_.size() + height > kMaxYamlDepth) {
      Fail(absl::StrCat("blocks are nested deeper than ", kMaxYamlDepth, " levels"));
    }
  }

  void Count(size_t bytes) {
    bytes_ += bytes;
    if (bytes_ > kMaxExpandedBytes) {
      Fail(absl::StrCat("with its aliases written out, the file is over ", kMaxExpandedBytes >> 20,
                        " MiB"));
    }
  }

  YamlNode& Open(const YAML::Mark& mark, Kind kind, YAML::anchor_t anchor) {
    mark_ = mark;
    CheckDepth(1);
    open_.push_back(
        {.node = {.kind = kind, .line = last_line(), .anchored = anchor != YAML::NullAnchor},
         .anchor = anchor,
         .bytes_before = bytes_});
    Count(kBytesPerValue);
    return open_.back().node;
  }

  void Close() {
    Unfinished last = std::move(open_.back());
    open_.pop_back();
    for (const YamlPtr& source : last.merges) {
      for (YamlNode::Entry entry : source->entries) {
        entry.merged = true;
        if (last.keys.insert(entry.key).second) last.node.entries.push_back(std::move(entry));
      }
    }
    const Finished finished{std::make_shared<const YamlNode>(std::move(last.node)),
                            bytes_ - last.bytes_before, last.height};
    if (last.anchor != YAML::NullAnchor) anchors_[last.anchor] = finished;
    Add(finished);
  }

  void Add(const Finished& child) {
    if (open_.empty()) {
      root_ = child.node;
      return;
    }
    Unfinished& parent = open_.back();
    parent.height = std::max(parent.height, child.height + 1);
    if (parent.node.kind == Kind::kList) {
      parent.node.entries.push_back({.line = child.node->line, .value = child.node});
    } else if (parent.key == nullptr) {
      SetKey(parent, child.node);
    } else if (const YamlPtr key = std::exchange(parent.key, nullptr); IsMergeKey(*key)) {
      AddMerge(parent, child.node);
    } else {
      parent.node.entries.push_back({key->text, key->line, child.node});
    }
  }

  static bool IsMergeKey(const YamlNode& key) { return key.text == "<<" && !key.quoted; }

  void SetKey(Unfinished& map, const YamlPtr& key) const {
    if (key->kind != Kind::kScalar) Fail("a key must be text; put it in quotes");
    if (!IsMergeKey(*key) && !map.keys.insert(key->text).second) {
      Fail(absl::StrCat("the key `", key->text, "` appears twice in one block; keep one"));
    }
    map.key = key;
  }

  void AddMerge(Unfinished& map, const YamlPtr& source) const {
    if (source->kind == Kind::kScalar) Fail("`<<` takes an alias of a map, or a list of them");
    if (source->kind != Kind::kList) {
      map.merges.push_back(source);
      return;
    }
    for (const YamlNode::Entry& item : source->entries) AddMerge(map, item.value);
  }

  YAML::Mark mark_;
  size_t bytes_ = 0;
  std::vector<Unfinished> open_;
  std::map<YAML::anchor_t, Finished> anchors_;
  YamlPtr root_ = std::make_shared<const YamlNode>();
};

absl::StatusOr<YamlPtr> ParseYaml(const std::string& path, std::string text) {
  // yaml-cpp takes a lone CR for text, so a first comment would run to the end of such a file.
  if (!absl::StrContains(text, '\n')) std::ranges::replace(text, '\r', '\n');
  // When a line break ends the file, yaml-cpp lets a quote that is never closed swallow the rest.
  text.erase(text.find_last_not_of(" \t") + 1);
  if (text.ends_with('\n')) text += '#';
  std::istringstream stream(text);
  TreeBuilder builder;
  const auto error = [&](int line, string_view message) {
    return absl::InvalidArgumentError(MessageAt(path, line, message));
  };
  try {
    YAML::Parser parser(stream);
    parser.HandleNextDocument(builder);
    YamlPtr root = builder.root();
    // One empty document may follow, as after a closing `---`.
    if (parser.HandleNextDocument(builder) &&
        (builder.root()->kind != Kind::kNull || parser.HandleNextDocument(builder))) {
      return error(builder.root()->line,
                   "this lies outside the first YAML document; check the indentation, and remove "
                   "any `---` above it");
    }
    return root;
  } catch (const YAML::ParserException& fault) {
    if (fault.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
      return error(builder.last_line(), "a quote on this line or the next is never closed");
    }
    return error(fault.mark.line + 1,
                 absl::StrCat("this is not valid YAML (", fault.msg,
                              "). Indent with spaces and never tabs, close each bracket, and quote "
                              "a value that holds `: ` or starts with a symbol."));
  } catch (const YAML::Exception& fault) {
    return error(fault.mark.line + 1, fault.msg);
  }
}

}  // namespace

absl::StatusOr<YamlPtr> ReadYaml(const std::string& path) {
  absl::StatusOr<std::string> text = ReadFile(path, kMaxYamlBytes);
  if (absl::IsNotFound(text.status())) return std::make_shared<const YamlNode>();
  if (!text.ok()) return text.status();
  return ParseYaml(path, *std::move(text));
}

std::string MessageAt(const std::string& path, int line, string_view message) {
  return absl::StrCat(path, ":", line, ": ", PrintableLine(Abbreviate(message, 500)));
}

std::optional<Json> YamlNumber(const std::string& text) {
  string_view unsigned_text = text;
  const bool negative = absl::ConsumePrefix(&unsigned_text, "-");
  if (!negative) absl::ConsumePrefix(&unsigned_text, "+");
  if (unsigned_text.find_first_of("0123456789.") != 0) return std::nullopt;
  const std::string plain = absl::StrReplaceAll(unsigned_text, {{"_", ""}});

  // Go's YAML library, which wrote the files that people have, reads a leading zero as octal.
  string_view digits = plain;
  const int base = absl::ConsumePrefix(&digits, "0x")                             ? 16
                   : absl::ConsumePrefix(&digits, "0b")                           ? 2
                   : absl::ConsumePrefix(&digits, "0o") || plain.starts_with('0') ? 8
                                                                                  : 10;
  uint64_t whole = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), whole, base);
  if (error == std::errc() && end == digits.end()) {
    if (!negative) return Json(whole);
    if (whole <= INT64_MAX) return Json(-static_cast<int64_t>(whole));
  }
  double real = 0;
  if (base == 16 || !absl::SimpleAtod(plain, &real) || !std::isfinite(real)) return std::nullopt;
  return Json(negative ? -real : real);
}

Json YamlToJson(const YamlNode& node) {
  Json json;
  if (node.kind == Kind::kList) {
    json = Json::array();
    for (const YamlNode::Entry& item : node.entries) json.push_back(YamlToJson(*item.value));
  } else if (node.kind == Kind::kMap) {
    json = Json::object();
    for (const YamlNode::Entry& entry : node.entries) json[entry.key] = YamlToJson(*entry.value);
  } else if (node.kind == Kind::kScalar) {
    json = node.text;
    if (node.quoted) return json;
    if (absl::EqualsIgnoreCase(node.text, "true")) return true;
    if (absl::EqualsIgnoreCase(node.text, "false")) return false;
    return YamlNumber(node.text).value_or(json);
  }
  return json;
}

}  // namespace tau
