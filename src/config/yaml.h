#ifndef TAU_CONFIG_YAML_H_
#define TAU_CONFIG_YAML_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/status.h"

namespace tau {

struct YamlNode;
using YamlPtr = std::shared_ptr<const YamlNode>;

// A YAML value with its aliases and merge keys resolved. Its size and depth are within the limits,
// so it is safe to walk.
struct YamlNode {
  enum class Kind { kNull, kScalar, kList, kMap };
  struct Entry {
    // Empty in a list.
    std::string key;
    int line = 0;
    YamlPtr value;
    // It came through a merge key.
    bool merged = false;
  };

  Kind kind = Kind::kNull;
  int line = 0;
  bool anchored = false;
  // Of a scalar.
  std::string text;
  bool quoted = false;
  // Of a list or a map, in the file's order.
  std::vector<Entry> entries;
};

// A file that is missing, or holds only comments, gives a null. An error names the file and line.
absl::StatusOr<YamlPtr> ReadYaml(const std::string& path);

// `path:line: message`, printable and of bounded length.
std::string MessageAt(const std::string& path, int line, string_view message);

// The number that `text` spells in YAML, if it spells one.
std::optional<Json> YamlNumber(const std::string& text);

// Numbers and booleans keep their types, unless they are quoted.
Json YamlToJson(const YamlNode& node);

}  // namespace tau

#endif  // TAU_CONFIG_YAML_H_
