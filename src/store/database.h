#ifndef TAU_STORE_DATABASE_H_
#define TAU_STORE_DATABASE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/time/clock.h"
#include "base/status.h"
#include "coordinator/store.h"

namespace tau {

// How long traces are kept, and how many bytes of them.
struct TraceRetention {
  absl::Duration max_age = absl::Hours(7 * 24);
  int64_t max_bytes = int64_t{64} << 20;
  std::function<absl::Time()> now = absl::Now;
};

// taud.db: sessions, traces, and what the host remembers about plugins. Thread-safe; calls run one
// at a time. docs/storage.md has the format.
class Database : public SessionStore, public PluginRecords {
 public:
  // Creates the file with mode 0600, or brings an older one up to date. One that a newer taud
  // wrote, or that is no database, is refused and left as it is.
  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::string& path,
                                                        TraceRetention retention = {});
};

}  // namespace tau

#endif  // TAU_STORE_DATABASE_H_
