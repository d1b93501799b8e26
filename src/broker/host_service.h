#ifndef TAU_BROKER_HOST_SERVICE_H_
#define TAU_BROKER_HOST_SERVICE_H_

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "broker/dialect.h"
#include "broker/plugin_context.h"
#include "broker/plugin_log.h"
#include "broker/ui_gate.h"

namespace tau {

// The calls that taud is making to a plugin, as its calls back need to see them. Thread-safe.
class CallsInFlight {
 public:
  virtual ~CallsInFlight() = default;

  // The call with that id if the process has it, else all that the process has.
  virtual std::vector<Caller::Serving> Serving(int process, const std::string& call_id) = 0;
  // While the result lives, time does not count for the plugin's calls in that session.
  virtual std::shared_ptr<const void> PauseTimers(const std::string& session_id) = 0;
};

// Answers HostService and AgentHostService for one plugin process. Thread-safe.
class HostService : public RpcHandler, public std::enable_shared_from_this<HostService> {
 public:
  static constexpr int kNoticeBurst = 100;

  struct Client {
    // Without `serving`.
    Caller identity;
    int process = 0;
    std::shared_ptr<PluginLog> log;
    std::weak_ptr<CallsInFlight> calls;
    std::function<bool()> may_show_views;
    // Reads the plugin's declarations again. It blocks.
    std::function<absl::Status()> refresh;
  };

  HostService(PluginContext context, Client client)
      : context_(std::move(context)), client_(std::move(client)) {}

  void Handle(std::shared_ptr<IncomingCall> call) override;

  UiGate& ui() { return ui_; }
  // Shows the diagnostics of a reply, within the plugin's limit on notices.
  void Report(const Caller& caller,
              const google::protobuf::RepeatedPtrField<wire::Diagnostic>& diagnostics);
  // How long the process has had a dialog open, in all.
  absl::Duration TimeWithUser() const;

 private:
  struct Method;
  // What a method knows of the call, beside the request.
  struct Origin {
    Caller caller;
    Dialect dialect;
    std::stop_token stop;
  };
  template <typename Response>
  using Result = absl::StatusOr<Response>;

  static const Method* FindMethod(string_view service, string_view name);

  // HostService.
  Result<wire::GetConfigResponse> GetConfig(const Origin&, const wire::GetConfigRequest&);
  absl::Status SetConfig(const Origin&, const wire::SetConfigRequest&);
  Result<wire::GetSessionStateResponse> GetSessionState(const Origin&,
                                                        const wire::GetSessionStateRequest&);
  Result<wire::GetAvailableModelsResponse> GetAvailableModels(
      const Origin&, const wire::GetAvailableModelsRequest&);
  absl::Status ShowNotification(const Origin&, const wire::NotifyRequest&);
  absl::Status WriteLog(const Origin&, const wire::LogRequest&);
  Result<wire::ConfirmResponse> Confirm(const Origin&, const wire::ConfirmRequest&);
  Result<wire::InputResponse> Input(const Origin&, const wire::InputRequest&);
  absl::Status RenderView(const Origin&, const wire::RenderViewRequest&);
  absl::Status CloseView(const Origin&, const wire::CloseViewRequest&);

  // AgentHostService.
  absl::Status Refresh(const Origin&, const wire::RefreshRequest&);
  Result<wire::SessionContext> GetSession(const Origin&, const wire::GetSessionRequest&);
  absl::Status SendMessage(const Origin&, const wire::SendMessageRequest&);
  absl::Status AppendEntry(const Origin&, const wire::AppendEntryRequest&);
  Result<wire::AskResponse> Ask(const Origin&, const wire::AskRequest&);
  absl::Status ReportProgress(const Origin&, const wire::ReportProgressRequest&);
  absl::Status ReportDiagnostic(const Origin&, const wire::ReportDiagnosticRequest&);
  absl::Status SetSurface(const Origin&, const wire::SetSurfaceRequest&);
  absl::Status SetKeyboard(const Origin&, const wire::SetKeyboardRequest&);

  absl::Status Notify(const Caller& caller, api::Notice notice);
  void CountDialog(int change);

  const PluginContext context_;
  const Client client_;
  UiGate ui_;
  RateLimit notices_{kNoticeBurst, 10};
  std::atomic<int> blocking_calls_ = 0;
  // Its writes of state take turns here, so that another plugin's waits for one of them at most.
  std::mutex set_config_mu_;

  mutable std::mutex mu_;
  int open_dialogs_ = 0;
  absl::Time dialogs_changed_at_;
  absl::Duration time_with_user_;
};

}  // namespace tau

#endif  // TAU_BROKER_HOST_SERVICE_H_
