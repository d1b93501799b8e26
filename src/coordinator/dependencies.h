#ifndef TAU_COORDINATOR_DEPENDENCIES_H_
#define TAU_COORDINATOR_DEPENDENCIES_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "base/workers.h"
#include "coordinator/builtin_tool.h"
#include "coordinator/model.h"
#include "coordinator/plugin.h"
#include "coordinator/store.h"

namespace tau {

// The part of the config that the coordinator heeds.
struct AgentSettings {
  int max_steps = 0;
  int max_views_per_plugin = 0;
  bool trace_redacted_text = false;
  bool show_reasoning = false;
  absl::Duration session_linger;
  bool auto_compact = false;
  double compact_threshold = 0;
  double compact_target = 0;
  std::string compact_model;
};

// All that the coordinator uses from outside. It outlives the coordinator, and is thread-safe.
struct Dependencies {
  PluginSource& plugins;
  ModelCatalog& models;
  SessionStore& store;
  Workers& workers;
  std::vector<BuiltinTool> builtins;
  std::function<absl::Status(string_view schema)> check_schema;
  std::function<absl::Status(string_view schema, string_view arguments)> check_arguments;
  std::function<AgentSettings()> settings;
  // Warnings about the config and the stored state, for each session that opens.
  std::function<std::vector<api::Notice>()> standing_notices;
  // Runs a task later, on a thread that may block. It may be dropped when the daemon stops.
  std::function<void(absl::Duration, std::function<void()>)> run_after;
  // Counts a model's reply in the metrics.
  std::function<void(const api::Message& reply)> count_reply;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_DEPENDENCIES_H_
