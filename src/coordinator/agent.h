#ifndef TAU_COORDINATOR_AGENT_H_
#define TAU_COORDINATOR_AGENT_H_

#include <deque>
#include <memory>
#include <mutex>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "coordinator/mirror.h"
#include "coordinator/step.h"

namespace tau {

// What one session works with: its place, its conversation, its model, its plugins and their tools.
// Thread-safe.
class Agent {
 public:
  Agent(const Dependencies& dependencies, ToolsetCache& toolsets, Workplace workplace,
        api::GetSessionResponse stored, bool ephemeral);

  const Dependencies& dependencies() const { return dependencies_; }
  const Workplace& workplace() const { return workplace_; }
  Conversation& conversation() { return conversation_; }
  Feed& feed() { return conversation_.feed(); }
  Mirror& mirror() { return mirror_; }

  // Blocks until the session's own plugins have started, and until they have ended.
  void StartPlugins(std::stop_token stop);
  void StopPlugins();
  // Empty outside those two, when no guard is in it: a step that begins then must be cancelled.
  PluginList Plugins() const;
  std::vector<api::Plugin> DescribePlugins() const;
  std::shared_ptr<const Toolset> ToolsOf(const PluginList& plugins);

  // Sets the session's model. Either name may be empty, as in ModelCatalog::Choose.
  absl::Status SetModel(const std::string& provider, const std::string& model);
  // The session's model, under the config as it is now.
  absl::StatusOr<std::shared_ptr<Model>> CurrentModel();

  Dispatcher NewDispatcher(std::stop_token stop = {});
  // Takes the plugins and tools as they are now, and brings the system prompt up to date with them.
  Step BeginStep(TraceRecorder& trace, std::stop_token stop);
  // Reads AGENTS.md again, and lets warnings that the last turn gave be given again.
  void Refresh();
  void SaveTrace(TraceRecorder& trace);

  // Shows and logs a notice. taud gives one warning only once in a turn.
  void Notify(api::Notice notice);
  // Shows it, unless this session has seen it.
  void NotifyOnce(api::Notice notice);
  // Shows a notice that has been logged.
  void Show(api::Notice notice);
  // The latest ones, oldest first.
  std::vector<api::Notice> Diagnostics() const;

 private:
  absl::StatusOr<std::shared_ptr<Model>> Choose(const std::string& provider,
                                                const std::string& model);
  bool IsNew(std::set<std::string>& seen, const api::Notice& notice);

  const Dependencies& dependencies_;
  ToolsetCache& toolsets_;
  const Workplace workplace_;
  Conversation conversation_;
  Mirror mirror_;

  mutable std::mutex plugins_mu_;
  std::unique_ptr<SessionPlugins> plugins_;
  std::mutex toolset_mu_;
  std::shared_ptr<const Toolset> toolset_;
  mutable std::mutex mu_;
  std::string provider_;
  std::string model_;
  std::string project_instructions_;
  std::set<std::string> seen_in_turn_;
  std::set<std::string> seen_in_session_;
  std::deque<api::Notice> diagnostics_;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_AGENT_H_
