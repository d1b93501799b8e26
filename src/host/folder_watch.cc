#include "host/folder_watch.h"

#include <utility>

namespace tau {
namespace {

constexpr int kLooksUntilAtRest = 3;

}  // namespace

std::set<std::string> FolderWatch::Look(const std::map<std::string, std::string>& stamps,
                                        const Plan& plan) {
  // A file that has gone has the empty stamp.
  std::map<std::string, std::string> differing = stamps;
  for (const PluginFile& plugin : plan) {
    if (differing[plugin.file] == plugin.stamp) differing.erase(plugin.file);
  }

  std::set<std::string> at_rest;
  auto earlier = std::exchange(changes_, {});
  for (const auto& [file, stamp] : differing) {
    const int looks = earlier[file].stamp == stamp ? earlier[file].looks + 1 : 1;
    changes_[file] = {stamp, looks};
    if (looks == kLooksUntilAtRest) at_rest.insert(file);
  }
  return at_rest;
}

}  // namespace tau
