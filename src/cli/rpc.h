#ifndef TAU_CLI_RPC_H_
#define TAU_CLI_RPC_H_

// The control API's methods, each with its request and response type. See control.proto.

#include "base/protos.h"

namespace tau::cli::rpc {

template <typename In, typename Out>
struct Unary {
  using Request = In;
  const char* name;
};

template <typename In>
struct Stream {
  using Request = In;
  const char* name;
};

inline constexpr Unary<api::StatusRequest, api::StatusResponse> kStatus{"Status"};
inline constexpr Unary<api::StopRequest, api::StopResponse> kStop{"Stop"};
inline constexpr Unary<api::ReloadRequest, api::ReloadResponse> kReload{"Reload"};
inline constexpr Unary<api::ListRequest, api::ListPluginsResponse> kListPlugins{"ListPlugins"};
inline constexpr Unary<api::ManagePluginRequest, api::ManagePluginResponse> kManagePlugin{
    "ManagePlugin"};
inline constexpr Stream<api::AttachRequest> kAttach{"Attach"};
inline constexpr Unary<api::DetachRequest, api::DetachResponse> kDetach{"Detach"};
inline constexpr Unary<api::SubmitRequest, api::SubmitResponse> kSubmit{"Submit"};
inline constexpr Unary<api::CancelRequest, api::CancelResponse> kCancel{"Cancel"};
inline constexpr Unary<api::CallToolRequest, api::Message> kCallTool{"CallTool"};
inline constexpr Unary<api::ListRequest, api::ListToolsResponse> kListTools{"ListTools"};
inline constexpr Unary<api::ListRequest, api::ListCommandsResponse> kListCommands{"ListCommands"};
inline constexpr Unary<api::AnswerRequest, api::AnswerResponse> kAnswer{"Answer"};
inline constexpr Unary<api::SendUiInputRequest, wire::UiInputResponse> kSendUiInput{"SendUiInput"};
inline constexpr Stream<api::WatchRequest> kWatch{"Watch"};
inline constexpr Unary<api::ListSessionsRequest, api::ListSessionsResponse> kListSessions{
    "ListSessions"};
inline constexpr Unary<api::SessionRequest, api::GetSessionResponse> kGetSession{"GetSession"};
inline constexpr Unary<api::SessionRequest, api::Text> kExportSession{"ExportSession"};
inline constexpr Unary<api::SessionRequest, api::DeleteSessionResponse> kDeleteSession{
    "DeleteSession"};
inline constexpr Unary<api::DocsRequest, api::Text> kDocs{"Docs"};
inline constexpr Unary<api::LogsRequest, api::Text> kLogs{"Logs"};
inline constexpr Unary<api::GetTraceRequest, api::Trace> kGetTrace{"GetTrace"};
inline constexpr Unary<api::MetricsRequest, api::Text> kMetrics{"Metrics"};
inline constexpr Unary<api::CheckPluginRequest, api::Report> kCheckPlugin{"CheckPlugin"};
inline constexpr Unary<api::DoctorRequest, api::Report> kDoctor{"Doctor"};
inline constexpr Unary<api::EmitEventRequest, api::EmitEventResponse> kEmitEvent{"EmitEvent"};
inline constexpr Unary<api::ServeWebRequest, api::ServeWebResponse> kServeWeb{"ServeWeb"};

}  // namespace tau::cli::rpc

#endif  // TAU_CLI_RPC_H_
