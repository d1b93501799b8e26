#include "base/environment.h"

#include <unistd.h>

#include "absl/strings/str_cat.h"

namespace tau {

Environment Environment::OfThisProcess() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.Add(*entry);
  return environment;
}

std::string Environment::Get(const std::string& name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? "" : found->second;
}

std::vector<std::string> Environment::Entries() const {
  std::vector<std::string> entries;
  entries.reserve(variables_.size());
  for (const auto& [name, value] : variables_) entries.push_back(absl::StrCat(name, "=", value));
  return entries;
}

void Environment::Add(string_view entry) {
  const size_t equals = entry.find('=');
  if (equals == string_view::npos) return;
  variables_.emplace(entry.substr(0, equals), entry.substr(equals + 1));
}

}  // namespace tau
