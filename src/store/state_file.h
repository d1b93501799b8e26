#ifndef TAU_STORE_STATE_FILE_H_
#define TAU_STORE_STATE_FILE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>

#include "absl/synchronization/mutex.h"
#include "base/status.h"
#include "coordinator/store.h"

namespace tau {

// The keys and values of one plugin, and the whole file.
inline constexpr size_t kMaxPluginStateBytes = size_t{4} << 20;
inline constexpr size_t kMaxStateFileBytes = size_t{256} << 20;

// plugin-state.json. The Go Tau may write it too, so each call first reads what has changed. A file
// that does not parse is renamed, never overwritten. Thread-safe; Set blocks on the disk, and holds
// up only other calls of Set.
class StateFile : public PluginState {
 public:
  // The file need not exist. Fails if it cannot be read, or is damaged and cannot be renamed.
  static absl::StatusOr<std::unique_ptr<StateFile>> Open(std::string path);

  // For the user: why a file was set aside, and where it is now. Empty if none was.
  std::string warning() const;

  std::optional<std::string> Get(const std::string& plugin, const std::string& key) override;
  absl::Status Set(const std::string& plugin, const std::string& key,
                   const std::string& value) override;

 private:
  using Values = std::map<std::string, std::map<std::string, std::string>>;
  // Inode, size and time of last change: it differs after anyone has written the file.
  using Stamp = std::tuple<uint64_t, int64_t, int64_t, int64_t>;

  explicit StateFile(std::string path) : path_(std::move(path)) {}

  // DataLoss if the file is damaged. After any error, `values_` is as it was.
  absl::Status Refresh() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  absl::Status RefreshOrSetAside() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);

  const std::string path_;
  absl::Mutex write_mu_ ABSL_ACQUIRED_BEFORE(mu_);
  mutable absl::Mutex mu_;
  Values values_ ABSL_GUARDED_BY(mu_);
  std::optional<Stamp> stamp_ ABSL_GUARDED_BY(mu_);
  std::string warning_ ABSL_GUARDED_BY(mu_);
};

}  // namespace tau

#endif  // TAU_STORE_STATE_FILE_H_
