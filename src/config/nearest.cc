#include "config/nearest.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace tau {
namespace {

// Insertions, deletions, replacements and swaps of neighbours.
size_t EditDistance(string_view a, string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string NearestName(string_view word, const std::vector<std::string>& names) {
  constexpr size_t kLongestName = 255;
  if (word.size() > kLongestName) return "";
  const std::string lower = absl::AsciiStrToLower(word);
  std::string nearest;
  size_t least = SIZE_MAX;
  for (const std::string& name : names) {
    if (name.size() > kLongestName) continue;
    const size_t distance = EditDistance(lower, absl::AsciiStrToLower(name));
    const bool shortened = lower.size() >= 3 && (name.starts_with(lower) || name.ends_with(lower));
    if (distance < least && (shortened || distance <= std::max(word.size(), name.size()) / 3)) {
      least = distance;
      nearest = name;
    }
  }
  return nearest;
}

std::string DidYouMean(string_view word, const std::vector<std::string>& names) {
  const std::string nearest = NearestName(word, names);
  return nearest.empty() ? "." : absl::StrCat("; did you mean `", nearest, "`?");
}

}  // namespace tau
