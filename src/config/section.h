#ifndef TAU_CONFIG_SECTION_H_
#define TAU_CONFIG_SECTION_H_

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "base/status.h"
#include "config/yaml.h"

namespace tau {

// What reading one file has found wrong. Reading goes on after an error, and the first one counts.
struct Findings {
  void Fail(int line, string_view message);
  void Warn(int line, string_view message);

  std::string file;
  absl::Status error;
  std::vector<std::string> warnings;
};

// Reads the settings of one YAML map. Keys match in any case, with or without `_` and `-`. A value
// that is absent, empty or zero leaves its target as it was; a wrong one goes to the findings.
class Section {
 public:
  // `name` is the dotted path that messages show. `node` and `findings` must outlive the section.
  Section(const YamlNode& node, std::string name, Findings& findings);

  void Read(string_view key, std::string& target);
  void Read(string_view key, bool& target);
  void Read(string_view key, std::optional<bool>& target);
  void Read(string_view key, int& target);
  void Read(string_view key, double& target);
  // Here zero is a value.
  void Read(string_view key, std::optional<double>& target);
  void Read(string_view key, absl::Duration& target);
  // One value stands for a list of one.
  void Read(string_view key, std::vector<std::string>& target);

  // The one of `choices` that the value is, in any case. Empty when there is no value.
  std::string Choice(string_view key, std::initializer_list<string_view> choices);
  // Null when the key is absent.
  const YamlNode* Find(string_view key);
  // Empty when the key is absent.
  Section Child(string_view key);
  // For a list, or a map whose keys are names and not settings.
  Section Child(string_view key, const YamlNode::Entry& entry);

  // Accepts keys that mean nothing to us.
  void Ignore(std::initializer_list<string_view> keys);
  // Fails with "<the key's path> <complaint>", at the key's line or else the section's.
  void Reject(string_view key, string_view complaint);

  // The entries that nothing asked for.
  std::vector<const YamlNode::Entry*> Unread() const;
  // Warns of each of those. One that looks meant to restrict a plugin is an error.
  void Finish();
  // For where restrictions are set: each is an error, unless it is a slip for one of `harmless`.
  void FinishStrictly(std::initializer_list<string_view> harmless = {});

  const std::vector<YamlNode::Entry>& entries() const { return node_.entries; }
  Findings& findings() const { return findings_; }

 private:
  const YamlNode::Entry* FindEntry(string_view key);
  std::string Text(string_view key);
  std::optional<double> Number(string_view key);
  std::string Path(string_view key) const;
  std::string UnknownKey(const YamlNode::Entry& entry) const;

  const YamlNode& node_;
  std::string name_;
  Findings& findings_;
  std::vector<std::string> asked_;
};

}  // namespace tau

#endif  // TAU_CONFIG_SECTION_H_
