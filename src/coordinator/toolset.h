#ifndef TAU_COORDINATOR_TOOLSET_H_
#define TAU_COORDINATOR_TOOLSET_H_

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "coordinator/dependencies.h"

namespace tau {

// The tools of one list of plugins, with the built-ins, under names that every provider accepts.
// Immutable.
class Toolset {
 public:
  using Infos = std::vector<std::shared_ptr<const PluginInfo>>;

  struct Entry {
    // As the plugin declared it; hooks see this.
    std::string declared_name;
    // Null for a plugin's tool.
    const BuiltinTool* builtin = nullptr;
    // The place of the tool's plugin in the list.
    size_t plugin_index = 0;
    bool sequential = false;
    wire::DescribeResponse::Tool extras;
  };

  Toolset(const Dependencies& dependencies, Infos plugins);

  const Infos& plugins() const { return plugins_; }
  // Both in the same order.
  const std::vector<api::Tool>& tools() const { return tools_; }
  const std::vector<Entry>& entries() const { return entries_; }
  // Tools that were renamed or withheld.
  const std::vector<api::Notice>& notices() const { return notices_; }

  // A tool's place, by the name that the model sees or by its id. `bash` finds `shell`.
  std::optional<size_t> Find(const std::string& name_or_id) const;

 private:
  void AddBuiltin(const BuiltinTool& builtin);
  void AddPluginTools(const Dependencies& dependencies, size_t plugin_index);
  void Place(api::Tool tool, Entry entry, bool may_replace_builtin);
  std::string FreeName(const api::Tool& tool, const Entry& entry);

  Infos plugins_;
  std::vector<api::Tool> tools_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string, size_t> by_name_;
  std::unordered_map<std::string, size_t> by_id_;
  std::vector<api::Notice> notices_;
};

// Saves checking every schema again for each step and each session. Thread-safe.
class ToolsetCache {
 public:
  explicit ToolsetCache(const Dependencies& dependencies) : dependencies_(dependencies) {}

  // `previous` is the caller's last one, or null.
  std::shared_ptr<const Toolset> For(const PluginList& plugins,
                                     std::shared_ptr<const Toolset> previous);

 private:
  const Dependencies& dependencies_;
  std::mutex mu_;
  std::shared_ptr<const Toolset> latest_;
};

// `name` in at most 64 letters, digits, `_` and `-`. The same name always gives the same result.
std::string LegalToolName(string_view name);

}  // namespace tau

#endif  // TAU_COORDINATOR_TOOLSET_H_
