#include "tools/docs.h"

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/embedded.h"

namespace tau {

std::span<const EmbeddedFile> ManualPages();

namespace {

constexpr size_t kMaxDocsMatches = 100;
constexpr size_t kMaxDocsExcerptBytes = 400;
constexpr size_t kMaxQueryWords = 32;

struct DocsPage {
  std::string path;
  string_view text;
  // Keeps a plugin's text alive through a reload.
  std::shared_ptr<const PluginInfo> owner;
};

std::vector<DocsPage> AllPages(const PluginList& plugins) {
  std::vector<DocsPage> pages;
  for (const EmbeddedFile& file : ManualPages()) {
    pages.push_back({std::string(file.path), file.content});
  }
  for (const auto& plugin : plugins) {
    const std::shared_ptr<const PluginInfo> info = plugin->info();
    if (info->docs.empty()) continue;
    pages.push_back({absl::StrCat("plugins/", info->name, ".md"),
                     absl::StripPrefix(info->docs, kUtf8Bom), info});
  }
  return pages;
}

std::string ListPages(std::span<const DocsPage> pages) {
  int width = 0;
  for (const DocsPage& page : pages) width = std::max<int>(width, page.path.size());
  std::string list;
  for (const DocsPage& page : pages) {
    string_view title =
        page.text.substr(std::min(page.text.find_first_not_of("# \r\n"), page.text.size()));
    title = title.substr(0, title.find_first_of("\r\n"));
    absl::StrAppendFormat(&list, "%-*s  %s\n", width, page.path, Abbreviate(title, 100));
  }
  return list;
}

absl::StatusOr<DocsPage> FindPage(std::span<const DocsPage> pages, string_view path) {
  const auto stem = [](string_view name) {
    const std::string lower = absl::AsciiStrToLower(name);
    return std::string(absl::StripSuffix(absl::StripPrefix(lower, "docs/"), ".md"));
  };
  const std::string wanted = stem(path);
  for (const DocsPage& page : pages) {
    if (stem(page.path) == wanted) return page;
  }
  return absl::NotFoundError(absl::StrCat(
      "there is no page ", Abbreviate(path, 100),
      ". The pages are: ", absl::StrJoin(pages, ", ", [](std::string* out, const DocsPage& page) {
        out->append(page.path);
      })));
}

// The lines that hold the most of the query's words, in any letter case.
std::string SearchPages(std::span<const DocsPage> pages, string_view query) {
  std::vector<std::string> words =
      absl::StrSplit(absl::AsciiStrToLower(query), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
  words.resize(std::min(words.size(), kMaxQueryWords));
  size_t best = 1;
  size_t count = 0;
  std::string found;
  for (const DocsPage& page : pages) {
    int number = 0;
    for (const string_view line : absl::StrSplit(page.text, '\n')) {
      ++number;
      const std::string lower = absl::AsciiStrToLower(line);
      const size_t score = std::ranges::count_if(
          words, [&](const std::string& word) { return absl::StrContains(lower, word); });
      if (score < best) continue;
      if (score > best) {
        best = score;
        count = 0;
        found.clear();
      }
      if (++count > kMaxDocsMatches) continue;
      absl::StrAppend(&found, page.path, ":", number, ": ",
                      Abbreviate(absl::StripAsciiWhitespace(line), kMaxDocsExcerptBytes), "\n");
    }
  }
  if (count == 0) return absl::StrCat("Nothing matches \"", Abbreviate(query, 100), "\".\n");
  if (best < words.size()) found.insert(0, "No line has every word. These have the most:\n");
  if (count > kMaxDocsMatches) {
    absl::StrAppend(&found, "[", count - kMaxDocsMatches, " more. Add a word, or name a page.]\n");
  }
  return found;
}

}  // namespace

absl::StatusOr<std::string> LookUpDocs(const PluginList& plugins, string_view query,
                                       string_view path) {
  query = absl::StripAsciiWhitespace(query);
  const std::vector<DocsPage> pages = AllPages(plugins);
  if (path.empty()) return query.empty() ? ListPages(pages) : SearchPages(pages, query);
  TAU_ASSIGN_OR_RETURN(const DocsPage page, FindPage(pages, path));
  return query.empty() ? std::string(page.text) : SearchPages({&page, 1}, query);
}

}  // namespace tau
