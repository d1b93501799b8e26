#ifndef TAU_COORDINATOR_PLUGIN_H_
#define TAU_COORDINATOR_PLUGIN_H_

// What the coordinator needs from whoever runs plugins.

#include <functional>
#include <memory>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/protos.h"
#include "base/status.h"
#include "base/text.h"

namespace tau {

// What a failed hook stops.
enum class OnFailure {
  kSkip,
  // Only before_tool_exec.
  kBlockTools,
  // The tool, the result, the model call or the prompt that the hook would have judged.
  kBlock,
};

// What is known of a plugin at one moment. A plugin that is down keeps what it last declared. One
// that never ran has its file's name and nothing else, and wants every event if it is a guard.
struct PluginInfo {
  // Whether the event goes to this plugin, going by its capabilities.
  bool Wants(string_view event) const;
  bool Has(const std::string& capability) const { return capabilities.contains(capability); }

  std::string file;
  std::string name;
  // With the default filled in when none was declared.
  std::set<std::string> capabilities;
  std::vector<wire::Command> commands;
  std::vector<wire::ToolDefinition> tools;
  std::string docs;
  // Empty without the capability `agent`.
  wire::DescribeResponse description;
  OnFailure on_failure = OnFailure::kSkip;
  bool may_replace_builtins = false;
};

// An event, serialized once for every plugin that gets it.
struct EncodedEvent {
  static std::shared_ptr<const EncodedEvent> From(wire::HandleEventRequest request);

  std::string name;
  std::string session_id;
  // A DispatchEventRequest.
  std::string request;
  // Appended to `request`, it makes a HandleEventRequest.
  std::string detail;
};

// On whose behalf a call is made.
struct CallContext {
  std::string session_id;
  // Names the call in a dialog, such as `shell {"command":"ls"}`.
  std::string label;
  std::stop_token stop;
};

// One plugin, through all the processes that serve it. Thread-safe.
//
// A call made while the process is being replaced waits for the new one, within the call's timeout.
// Every call first waits for the events posted before it in its session, within that same timeout.
// An error's message says what went wrong as a clause that can follow "plugin X failed: ", and the
// code is Cancelled only if `stop` was requested. Replies are valid UTF-8.
class Plugin {
 public:
  using HookDone = std::function<void(absl::StatusOr<wire::HandleEventResponse>)>;

  virtual ~Plugin() = default;

  // Never null. A change is a new object, so comparing pointers detects it.
  virtual std::shared_ptr<const PluginInfo> info() const = 0;

  // Does not block. `done` fires exactly once, on any thread, perhaps before this returns, and must
  // not block. A plugin that was disabled or removed since the step began gives an empty reply.
  virtual void Hook(std::shared_ptr<const EncodedEvent> event, CallContext context,
                    HookDone done) = 0;

  // Queues an event whose reply matters only for its diagnostics. Does not block. An event that the
  // plugin does not want is dropped.
  virtual void Post(std::shared_ptr<const EncodedEvent> event) = 0;
  // Queues text for `message_delta` or `thinking_delta`, joined to any that is still waiting.
  // `first` starts a new message, and so a new snapshot.
  virtual void PostDelta(const std::string& session_id, string_view event, string_view text,
                         bool first) = 0;

  // These block. A status that the plugin itself returns from a tool is a result with `is_error`
  // and `no_result`. RunCommand reads the tool list again before it returns, and the view in its
  // reply is within the limits, has protocol 2's numbering, and is dropped without `views`.
  virtual absl::StatusOr<wire::RunToolResponse> RunTool(const wire::RunToolRequest& request,
                                                        const CallContext& context) = 0;
  virtual absl::StatusOr<wire::RunCommandResponse> RunCommand(
      const wire::RunCommandRequest& request, const CallContext& context) = 0;
  virtual absl::StatusOr<wire::RenderResponse> Render(const wire::RenderRequest& request,
                                                      const CallContext& context) = 0;
  virtual absl::StatusOr<wire::UiInputResponse> HandleUiInput(const wire::UiInput& input,
                                                              const CallContext& context) = 0;
};

// In load order. It leaves out disabled plugins, and failed ones unless they block on failure.
using PluginList = std::vector<std::shared_ptr<Plugin>>;

// Where a session's client stands.
struct Workplace {
  std::string cwd;
  Environment environment;
  std::vector<std::string> extension_paths;
  bool project_extensions = false;
  bool no_extensions = false;
};

// One open session's share of the plugins: the daemon's, and processes of its own. Thread-safe.
class SessionPlugins {
 public:
  // Gives posted events a bounded time to arrive, then ends the session's own processes. Blocks.
  virtual ~SessionPlugins() = default;

  // Waits for no process. A new plugin is in the list once the reload that found it has started it.
  virtual PluginList Current() const = 0;
  // Every plugin, failed and disabled ones too.
  virtual std::vector<api::Plugin> Describe() const = 0;
};

class PluginSource {
 public:
  virtual ~PluginSource() = default;

  // Blocks until the daemon's plugins and the session's own have each started or failed, or `stop`
  // is requested. The caller then posts `session_start`; for any process that starts later, the
  // source does so itself, from PluginServices::Greeting.
  virtual std::unique_ptr<SessionPlugins> OpenSession(const std::string& session_id,
                                                      const Workplace& workplace,
                                                      std::stop_token stop) = 0;

  // Reads the config again and replaces every plugin's process. Blocks; reloads run one at a time.
  // `environment` becomes that of the daemon's plugins.
  virtual api::ReloadResponse Reload(const Environment& environment) = 0;

  // The daemon's own plugins.
  virtual PluginList Current() const = 0;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_PLUGIN_H_
