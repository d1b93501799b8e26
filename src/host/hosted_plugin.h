#ifndef TAU_HOST_HOSTED_PLUGIN_H_
#define TAU_HOST_HOSTED_PLUGIN_H_

#include <memory>
#include <mutex>
#include <string>

#include "coordinator/plugin.h"
#include "host/call_router.h"

namespace tau {

// A plugin as the coordinator sees it: typed calls over a CallRouter. Its Supervisor tells it what
// the plugin is at present. Thread-safe.
class HostedPlugin final : public Plugin {
 public:
  HostedPlugin(std::shared_ptr<CallRouter> router, const std::string& file);

  void Update(std::shared_ptr<const PluginInfo> info, const PluginSettings& settings);

  std::shared_ptr<const PluginInfo> info() const override;
  void Hook(std::shared_ptr<const EncodedEvent> event, CallContext context, HookDone done) override;
  void Post(std::shared_ptr<const EncodedEvent> event) override;
  void PostDelta(const std::string& session_id, string_view event, string_view text,
                 bool first) override;
  absl::StatusOr<wire::RunToolResponse> RunTool(const wire::RunToolRequest& request,
                                                const CallContext& context) override;
  absl::StatusOr<wire::RunCommandResponse> RunCommand(const wire::RunCommandRequest& request,
                                                      const CallContext& context) override;
  absl::StatusOr<wire::RenderResponse> Render(const wire::RenderRequest& request,
                                              const CallContext& context) override;
  absl::StatusOr<wire::UiInputResponse> HandleUiInput(const wire::UiInput& input,
                                                      const CallContext& context) override;

 private:
  struct Timeouts {
    absl::Duration event;
    absl::Duration tool;
  };

  Timeouts timeouts() const;
  // A method that the plugin leaves unimplemented gives an empty reply.
  template <typename Reply>
  absl::StatusOr<Reply> CallOptional(CallKind kind, std::string request,
                                     const CallContext& context);

  const std::shared_ptr<CallRouter> router_;
  mutable std::mutex mu_;
  std::shared_ptr<const PluginInfo> info_;
  Timeouts timeouts_;
};

}  // namespace tau

#endif  // TAU_HOST_HOSTED_PLUGIN_H_
