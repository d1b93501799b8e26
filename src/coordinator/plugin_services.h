#ifndef TAU_COORDINATOR_PLUGIN_SERVICES_H_
#define TAU_COORDINATOR_PLUGIN_SERVICES_H_

// What the coordinator does for plugins that call back, and for whoever runs them.

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "coordinator/plugin.h"

namespace tau {

// Of one plugin in one session.
inline constexpr size_t kMaxSurfaces = 64;

// Who is calling. It comes from the connection, never from the request.
struct Caller {
  struct Serving {
    std::string session_id;
    std::string label;
  };

  std::string plugin;
  // Set when the process belongs to one session, which is then the only one that it can reach.
  std::string own_session;
  // The call that the plugin named in its metadata, else every call that it is serving.
  std::vector<Serving> serving;
};

// Thread-safe. Only Ask, SendMessage, AppendEntry and GetSessionState block; the others take short
// locks, and may call Plugin::info, Plugin::Post and SessionPlugins::Current, so hold no lock that
// those need. The caller has already applied the limits on size and rate.
class PluginServices {
 public:
  virtual ~PluginServices() = default;

  // A notification or diagnostic, for the sessions that `caller` serves, else the most recently
  // active one. The source is filled in from `caller`, and the text is logged.
  virtual void Notify(const Caller& caller, api::Notice notice) = 0;
  // Shows a notice from taud in every open session, and logs it.
  virtual void Announce(api::Notice notice) = 0;
  virtual wire::AskResponse Ask(const Caller& caller, const wire::AskRequest& request,
                                std::stop_token stop) = 0;

  // ChatSessionState JSON.
  virtual std::optional<std::string> GetSessionState(const Caller& caller,
                                                     const std::string& session_id) = 0;
  virtual std::vector<std::string> GetAvailableModels(const Caller& caller) = 0;

  // ResourceExhausted when the plugin has its most views open.
  virtual absl::Status RenderView(const Caller& caller, wire::View view) = 0;
  virtual void CloseView(const Caller& caller, const std::string& view_id) = 0;
  // Closes the plugin's views and surfaces, and frees the keyboard: its process has gone.
  virtual void ClearUi(const Caller& caller) = 0;

  // AgentHostService. NotFound when the session is not open.
  virtual absl::StatusOr<wire::SessionContext> GetSession(const Caller& caller,
                                                          const std::string& session_id) = 0;
  virtual absl::Status SendMessage(const Caller& caller,
                                   const wire::SendMessageRequest& request) = 0;
  virtual absl::Status AppendEntry(const Caller& caller,
                                   const wire::AppendEntryRequest& request) = 0;
  virtual absl::Status ReportProgress(const Caller& caller,
                                      const wire::ReportProgressRequest& request) = 0;
  virtual absl::Status SetSurface(const Caller& caller, const wire::SetSurfaceRequest& request) = 0;
  virtual absl::Status SetKeyboard(const Caller& caller,
                                   const wire::SetKeyboardRequest& request) = 0;

  // The `session_start` (reason `reload`) events that a replacement process is owed: one for each
  // open session, or only for `own_session` if that is set. With `farewell`, the matching
  // `session_shutdown` events.
  virtual std::vector<std::shared_ptr<const EncodedEvent>> Greeting(const std::string& own_session,
                                                                    bool farewell) = 0;
  // A plugin's state or PluginInfo changed, or the list did: for every session, or only for
  // `own_session` if that is set.
  virtual void PluginsChanged(const std::string& own_session) = 0;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_PLUGIN_SERVICES_H_
