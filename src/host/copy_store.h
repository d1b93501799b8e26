#ifndef TAU_HOST_COPY_STORE_H_
#define TAU_HOST_COPY_STORE_H_

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"

namespace tau {

// One version of a plugin's program.
struct Executable {
  // The file in the plugins folder.
  std::string origin;
  // What runs: `origin`, or a private copy that lasts as long as this object.
  std::string path;
};

// Keeps private copies of plugin binaries. They stay on disk from one daemon to the next, so that a
// start copies only what has changed. Thread-safe.
class CopyStore {
 public:
  explicit CopyStore(std::string folder) : folder_(std::move(folder)) {}

  // Without `private_copy`, binaries are copied, and scripts and links are not.
  absl::StatusOr<std::shared_ptr<const Executable>> Prepare(const std::string& path,
                                                            std::optional<bool> private_copy);
  // Removes the copies that no Executable names.
  void Prune();

 private:
  const std::string folder_;
  std::mutex mu_;
  std::vector<std::weak_ptr<const Executable>> prepared_;
};

}  // namespace tau

#endif  // TAU_HOST_COPY_STORE_H_
