#ifndef TAU_BASE_ENVIRONMENT_H_
#define TAU_BASE_ENVIRONMENT_H_

#include <map>
#include <string>
#include <vector>

#include "base/text.h"

namespace tau {

// A set of environment variables. It may hold secrets: never log or store one.
class Environment {
 public:
  static Environment OfThisProcess();

  // From a range of NAME=value strings.
  template <typename Range>
  static Environment FromEntries(const Range& entries) {
    Environment environment;
    for (const auto& entry : entries) environment.Add(entry);
    return environment;
  }

  // Empty when unset.
  std::string Get(const std::string& name) const;
  void Set(const std::string& name, std::string value) { variables_[name] = std::move(value); }
  void Unset(const std::string& name) { variables_.erase(name); }

  const std::map<std::string, std::string>& variables() const { return variables_; }
  // As NAME=value strings.
  std::vector<std::string> Entries() const;

 private:
  void Add(string_view entry);

  std::map<std::string, std::string> variables_;
};

}  // namespace tau

#endif  // TAU_BASE_ENVIRONMENT_H_
