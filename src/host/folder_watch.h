#ifndef TAU_HOST_FOLDER_WATCH_H_
#define TAU_HOST_FOLDER_WATCH_H_

#include <map>
#include <set>
#include <string>

#include "host/session_set.h"

namespace tau {

// For `host.watch`: finds the plugin files that have changed and then come to rest. It compares
// stamps, which also sees through links and works on any file system. Not thread-safe.
class FolderWatch {
 public:
  static constexpr absl::Duration kInterval = absl::Milliseconds(400);

  // Given the folder's stamps every kInterval, returns the files to load again.
  std::set<std::string> Look(const std::map<std::string, std::string>& stamps, const Plan& plan);

 private:
  struct Change {
    std::string stamp;
    int looks = 0;
  };
  std::map<std::string, Change> changes_;
};

}  // namespace tau

#endif  // TAU_HOST_FOLDER_WATCH_H_
