#ifndef TAU_COORDINATOR_STORE_H_
#define TAU_COORDINATOR_STORE_H_

// What the coordinator and the plugin host keep on disk. Every class here is thread-safe, and every
// write is whole and durable when it returns, unless it says otherwise.

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/protos.h"
#include "base/status.h"

namespace tau {

class SessionStore {
 public:
  virtual ~SessionStore() = default;

  // Creates or updates the session and appends the messages and entries, in one transaction.
  virtual absl::Status Save(const api::SessionInfo& session, std::span<const api::Message> messages,
                            std::span<const wire::SessionEntry> entries) = 0;

  // Keeps a message that waits for its turn, until it is dropped or Save gets one with its id. If
  // the daemon ends first, the next one adds it to the end of its session.
  virtual absl::Status SaveQueued(const std::string& session_id, const api::Message& message) = 0;
  virtual absl::Status DropQueued(const std::string& message_id) = 0;

  // The whole id that starts with `prefix`. NotFound, or InvalidArgument when several do.
  virtual absl::StatusOr<std::string> ResolveId(const std::string& prefix) = 0;
  virtual absl::StatusOr<api::GetSessionResponse> Load(const std::string& id) = 0;
  // The most recently saved comes first.
  virtual absl::StatusOr<std::vector<api::SessionInfo>> List() = 0;
  // With its messages, entries and traces.
  virtual absl::Status Delete(const std::string& id) = 0;

  // Not synced to disk: a power cut may lose it. It replaces one of the same session and turn, and
  // the session need not be stored. Old traces go, to keep within the limits of age and total size.
  virtual absl::Status SaveTrace(const api::Trace& trace) = 0;
  // See GetTraceRequest. The id may be a unique start of one.
  virtual absl::StatusOr<api::Trace> LoadTrace(const std::string& session_id, int turn) = 0;
};

// What the host remembers about a plugin's file. The config file is the user's, and never written.
struct PluginRecord {
  bool operator==(const PluginRecord&) const = default;

  // It has declared the capability `guard`.
  bool guard = false;
  // Set by `tauctl plugin enable` and `disable`; it overrides the config.
  std::optional<bool> enabled;
  std::string sha256;
  // The name that it last reported.
  std::string name;
};

class PluginRecords {
 public:
  virtual ~PluginRecords() = default;

  // By file name.
  virtual absl::StatusOr<std::map<std::string, PluginRecord>> LoadRecords() = 0;
  // A default record removes the file's entry.
  virtual absl::Status SaveRecord(const std::string& file, const PluginRecord& record) = 0;
};

// The values that plugins store with SetConfig.
class PluginState {
 public:
  virtual ~PluginState() = default;

  virtual std::optional<std::string> Get(const std::string& plugin, const std::string& key) = 0;
  // ResourceExhausted over the size limit or on a full disk; the old value then stays.
  virtual absl::Status Set(const std::string& plugin, const std::string& key,
                           const std::string& value) = 0;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_STORE_H_
