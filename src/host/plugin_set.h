#ifndef TAU_HOST_PLUGIN_SET_H_
#define TAU_HOST_PLUGIN_SET_H_

#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "base/workers.h"
#include "host/supervisor.h"

namespace tau {

// What all the sets of one host share.
struct SetContext {
  PluginContext plugins;
  Workers& workers;
  PluginMemory& memory;
  MetricsRegistry& metrics;
};

// Which plugins a load gives a new process.
using FileFilter = std::function<bool(const std::string& file)>;

// The plugins that run in one place: the daemon's, or one session's own. Thread-safe. It closes
// itself when the host stops.
class PluginSet {
 public:
  using Members = std::vector<std::shared_ptr<Supervisor>>;

  struct Order {
    // Every plugin that the set is to have, in load order.
    std::vector<PluginFile> plugins;
    Placement placement;
    FileFilter replace;
    // See Supervisor::Load.
    bool reloading = false;
    // Files that have changed scope. They serve here until DropMoved, so that a guard has no gap.
    FileFilter moved;
    // Plugins whose names cannot be had here.
    Members senior;
  };

  explicit PluginSet(SetContext context);
  // Waits for its processes.
  ~PluginSet();

  // Blocks until each plugin has started or failed. The caller lets one run at a time.
  LoadReport Load(const Order& order);
  void DropMoved();
  // Does not block. Nothing starts afterwards.
  void Close();

  // In load order.
  Members members() const;

 private:
  // Returns the supervisor of each plugin in the order, or none if the set is closed.
  Members Arrange(const Order& order);
  // Takes the members in `group`, which is one of the lists below, out of the set.
  Members Dismiss(Members& group);
  Members Everyone() const;

  const SetContext context_;
  mutable std::mutex mu_;
  bool closed_ = false;
  Members members_;
  Members moved_;
  // Guards whose files have gone. They judge until the load ends, since it may start a successor.
  Members outgoing_;
  // Removed, and perhaps still finishing calls.
  Members dismissed_;
  std::stop_callback<std::function<void()>> on_stop_;
};

// The order of files, with the Python host last.
bool LoadsBefore(const std::shared_ptr<Supervisor>& one, const std::shared_ptr<Supervisor>& other);

PluginList ListOf(const PluginSet::Members& members);

}  // namespace tau

#endif  // TAU_HOST_PLUGIN_SET_H_
