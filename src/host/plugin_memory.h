#ifndef TAU_HOST_PLUGIN_MEMORY_H_
#define TAU_HOST_PLUGIN_MEMORY_H_

#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "coordinator/store.h"

namespace tau {

// The PluginRecords, read once and written through. Thread-safe.
class PluginMemory {
 public:
  using Records = std::map<std::string, PluginRecord>;

  PluginMemory(PluginRecords& store, Records records)
      : store_(store), records_(std::move(records)) {}

  Records All() const {
    const std::scoped_lock lock(mu_);
    return records_;
  }

  PluginRecord Of(const std::string& file) const {
    const std::scoped_lock lock(mu_);
    const auto found = records_.find(file);
    return found == records_.end() ? PluginRecord() : found->second;
  }

  // The change holds until the daemon ends even if it cannot be saved, so that a full disk neither
  // disarms a guard nor keeps the user from disabling one.
  absl::Status Update(const std::string& file, const std::function<void(PluginRecord&)>& change) {
    const std::scoped_lock saving(save_mu_);
    const PluginRecord before = Of(file);
    PluginRecord record = before;
    change(record);
    if (record == before) return absl::OkStatus();
    {
      const std::scoped_lock lock(mu_);
      records_[file] = record;
    }
    return store_.SaveRecord(file, record);
  }

 private:
  PluginRecords& store_;
  std::mutex save_mu_;
  mutable std::mutex mu_;
  Records records_;
};

}  // namespace tau

#endif  // TAU_HOST_PLUGIN_MEMORY_H_
