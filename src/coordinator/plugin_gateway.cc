#include "coordinator/plugin_gateway.h"

#include <algorithm>

#include "coordinator/chat_json.h"
#include "coordinator/tool_call.h"

namespace tau {
namespace {

constexpr size_t kMaxEntryBytes = size_t{4} << 20;
constexpr size_t kMaxProgressBytes = size_t{64} << 10;

SessionPtr MostRecent(const std::vector<SessionPtr>& sessions) {
  const auto found = std::ranges::max_element(sessions, {}, &Session::last_active);
  return found == sessions.end() ? nullptr : *found;
}

class PluginGateway : public PluginServices {
 public:
  explicit PluginGateway(Sessions& sessions) : sessions_(sessions) {}

  void Notify(const Caller& caller, api::Notice notice) override {
    notice.set_source(caller.plugin);
    LogNotice(notice);
    for (const SessionPtr& session : Concerned(caller, "")) session->agent().Show(notice);
  }

  void Announce(api::Notice notice) override {
    LogNotice(notice);
    for (const SessionPtr& session : sessions_.All()) session->agent().Show(notice);
  }

  wire::AskResponse Ask(const Caller& caller, const wire::AskRequest& request,
                        std::stop_token stop) override {
    api::Dialog dialog;
    dialog.set_plugin(caller.plugin);
    *dialog.mutable_question() = request.question();
    if (caller.serving.size() > 1) {
      for (const Caller::Serving& call : caller.serving) dialog.add_pending_calls(call.label);
    }
    const std::vector<SessionPtr> sessions = Concerned(caller, request.session_id());
    std::vector<Feed*> feeds;
    feeds.reserve(sessions.size());
    for (const SessionPtr& session : sessions) feeds.push_back(&session->feed());
    return sessions_.dialogs().Ask(feeds, std::move(dialog), std::move(stop));
  }

  std::optional<std::string> GetSessionState(const Caller& caller,
                                             const std::string& session_id) override {
    if (const auto session = Target(caller, session_id); session.ok()) {
      return (*session)->agent().mirror().ChatSessionStateJson();
    }
    if (session_id.empty() || !caller.own_session.empty()) return std::nullopt;
    auto stored = sessions_.dependencies().store.Load(session_id);
    if (!stored.ok()) return std::nullopt;
    const api::SessionInfo& info = stored->session();
    Context history;
    for (api::Message& message : *stored->mutable_messages()) AddTo(history, std::move(message));
    return EncodeChatSessionState({.session = info,
                                   .model = {.provider = info.provider(),
                                             .id = info.model(),
                                             .context_window = info.context_window()},
                                   .status = "closed",
                                   .messages = MessagesOf(ActiveContext(history))});
  }

  std::vector<std::string> GetAvailableModels(const Caller& caller) override {
    const auto session = Target(caller, "");
    std::vector<std::string> models = sessions_.dependencies().models.Available(
        session.ok() ? (*session)->agent().workplace().environment : Environment::OfThisProcess());
    // The Go contract lists bare ids, which is also what `modified_model_id` takes.
    for (std::string& model : models) model.erase(0, model.find(':') + 1);
    return models;
  }

  absl::Status RenderView(const Caller& caller, wire::View view) override {
    TAU_ASSIGN_OR_RETURN(const auto own, OwnFeed(caller));
    return sessions_.screens().RenderView(caller.plugin, own.get(), std::move(view),
                                          sessions_.dependencies().settings().max_views_per_plugin);
  }

  void CloseView(const Caller& caller, const std::string& view_id) override {
    if (const auto own = OwnFeed(caller); own.ok()) {
      sessions_.screens().CloseView(caller.plugin, own->get(), view_id);
    }
  }

  void ClearUi(const Caller& caller) override {
    if (const auto own = OwnFeed(caller); own.ok())
      sessions_.screens().Clear(caller.plugin, own->get());
  }

  absl::StatusOr<wire::SessionContext> GetSession(const Caller& caller,
                                                  const std::string& session_id) override {
    TAU_ASSIGN_OR_RETURN(const SessionPtr session, Target(caller, session_id));
    wire::SessionContext context = session->agent().mirror().WholeContext();
    const Environment& environment = session->agent().workplace().environment;
    for (std::string& model : sessions_.dependencies().models.Available(environment)) {
      context.add_available_models(std::move(model));
    }
    return context;
  }

  absl::Status SendMessage(const Caller& caller, const wire::SendMessageRequest& request) override {
    TAU_ASSIGN_OR_RETURN(const SessionPtr session, Target(caller, request.session_id()));
    return session->SendFromPlugin(request);
  }

  absl::Status AppendEntry(const Caller& caller, const wire::AppendEntryRequest& request) override {
    if (request.entry().ByteSizeLong() > kMaxEntryBytes) {
      return absl::ResourceExhaustedError(
          "the entry is over the limit of 4 MiB; keep it in a file");
    }
    TAU_ASSIGN_OR_RETURN(const SessionPtr session, Target(caller, request.session_id()));
    return session->agent().conversation().AppendEntry(request.entry());
  }

  absl::Status ReportProgress(const Caller& caller,
                              const wire::ReportProgressRequest& request) override {
    for (const SessionPtr& session : Concerned(caller, request.session_id())) {
      if (!session->feed().FindRunningTool(request.call_id())) continue;
      api::ToolProgress progress;
      progress.set_call_id(request.call_id());
      progress.set_text(Abbreviate(request.text(), kMaxProgressBytes));
      PublishProgress(session->feed(), session->agent().NewDispatcher(), std::move(progress),
                      request.details_json());
    }
    return absl::OkStatus();  // Progress that comes after its call has ended does no harm.
  }

  absl::Status SetSurface(const Caller& caller, const wire::SetSurfaceRequest& request) override {
    TAU_ASSIGN_OR_RETURN(const SessionPtr session, Target(caller, request.session_id()));
    return sessions_.screens().SetSurface(caller.plugin, session->feed(), request);
  }

  absl::Status SetKeyboard(const Caller& caller, const wire::SetKeyboardRequest& request) override {
    TAU_ASSIGN_OR_RETURN(const SessionPtr session, Target(caller, request.session_id()));
    sessions_.screens().SetKeyboard(caller.plugin, session->feed(), request.keyboard());
    return absl::OkStatus();
  }

  std::vector<EventPtr> Greeting(const std::string& own_session, bool farewell) override {
    std::vector<EventPtr> events;
    for (const SessionPtr& session :
         own_session.empty() ? sessions_.All() : Concerned({.own_session = own_session}, "")) {
      if (EventPtr event = session->Greeting(farewell)) events.push_back(std::move(event));
    }
    return events;
  }

  void PluginsChanged(const std::string& own_session) override {
    api::Event event;
    event.mutable_plugins_changed();
    if (own_session.empty()) return sessions_.screens().Broadcast(std::move(event));
    if (const SessionPtr own = sessions_.Find(own_session)) own->feed().Publish(std::move(event));
  }

 private:
  // The named session, else the plugin's own, else those that it serves, else the active one.
  std::vector<SessionPtr> Concerned(const Caller& caller, const std::string& named) const {
    const std::string& own = caller.own_session;
    if (!own.empty() && !named.empty() && named != own) return {};
    std::set<std::string> ids = {named.empty() ? own : named};
    if (named.empty() && own.empty()) {
      for (const Caller::Serving& call : caller.serving) ids.insert(call.session_id);
    }
    ids.erase("");
    std::vector<SessionPtr> sessions;
    sessions.reserve(ids.size());
    for (const std::string& id : ids) sessions.push_back(sessions_.Find(id));
    if (ids.empty()) sessions.push_back(MostRecent(sessions_.All()));
    std::erase(sessions, nullptr);
    return sessions;
  }

  absl::StatusOr<SessionPtr> Target(const Caller& caller, const std::string& named) const {
    if (SessionPtr session = MostRecent(Concerned(caller, named))) return session;
    return absl::NotFoundError("there is no such open session");
  }

  // Null for one of the daemon's plugins.
  absl::StatusOr<std::shared_ptr<Feed>> OwnFeed(const Caller& caller) const {
    if (caller.own_session.empty()) return std::shared_ptr<Feed>();
    TAU_ASSIGN_OR_RETURN(const SessionPtr session, Target(caller, ""));
    return std::shared_ptr<Feed>(session, &session->feed());
  }

  Sessions& sessions_;
};

}  // namespace

std::unique_ptr<PluginServices> NewPluginGateway(Sessions& sessions) {
  return std::make_unique<PluginGateway>(sessions);
}

}  // namespace tau
