#include "coordinator/sessions.h"

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "base/ids.h"

namespace tau {
namespace {

constexpr size_t kMaxOpenSessions = 1000;

bool Deserted(const Session& session) {
  const Feed::Audience audience = session.feed().audience();
  return audience.clients == 0 && !audience.components;
}

// Flags win over the model that the session last had, and that over the default.
absl::Status ChooseModel(const api::AttachRequest& request, Agent& agent, bool is_opening) {
  if (!request.provider().empty() || !request.model().empty()) {
    return agent.SetModel(request.provider(), request.model());
  }
  if (!is_opening) return absl::OkStatus();
  const api::SessionInfo stored = agent.conversation().info();
  const bool had_model = !stored.provider().empty() && stored.provider() != "echo";
  if (!had_model || !agent.SetModel(stored.provider(), stored.model()).ok()) {
    // Tools and commands need no model. A turn will say what is wrong.
    agent.SetModel("", "").IgnoreError();
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Workplace> WorkplaceOf(const api::ClientContext& client) {
  std::error_code ignored;
  if (!client.cwd().starts_with('/') || !std::filesystem::is_directory(client.cwd(), ignored)) {
    return absl::InvalidArgumentError(absl::StrCat("the working directory \"", client.cwd(),
                                                   "\" is not the absolute path of a folder"));
  }
  return Workplace{
      .cwd = client.cwd(),
      .environment = Environment::FromEntries(client.environment()),
      .extension_paths = {client.extension_paths().begin(), client.extension_paths().end()},
      .project_extensions = client.project_extensions(),
      .no_extensions = client.no_extensions()};
}

Sessions::Sessions(const Dependencies& dependencies)
    : dependencies_(dependencies), toolsets_(dependencies) {}

absl::StatusOr<std::string> Sessions::ResolveId(const std::string& prefix) const {
  if (prefix.empty())
    return absl::InvalidArgumentError("name a session; `tauctl sessions` lists them");
  return Find(prefix) ? prefix : dependencies_.store.ResolveId(prefix);
}

absl::StatusOr<std::string> Sessions::ChooseId(const api::AttachRequest& request,
                                               const std::string& cwd) const {
  if (!request.session_id().empty()) return ResolveId(request.session_id());
  if (!request.continue_latest()) return "";
  TAU_ASSIGN_OR_RETURN(const auto stored, dependencies_.store.List());
  for (const api::SessionInfo& info : stored) {
    if (info.cwd() == ValidUtf8(cwd)) return info.id();
  }
  return absl::NotFoundError(absl::StrCat("there is no session to continue in ", cwd,
                                          "; `tauctl sessions` lists them all"));
}

absl::StatusOr<SessionPtr> Sessions::NewSession(const api::AttachRequest& request,
                                                const std::string& id, Workplace workplace) {
  api::GetSessionResponse stored;
  if (id.empty()) {
    stored.mutable_session()->set_id(NewUuid());
    stored.mutable_session()->set_created_at(Timestamp());
    stored.mutable_session()->set_updated_at(stored.session().created_at());
  } else {
    TAU_ASSIGN_OR_RETURN(stored, dependencies_.store.Load(id));
  }
  stored.mutable_session()->set_cwd(ValidUtf8(workplace.cwd));
  stored.mutable_session()->set_open(true);
  auto agent = std::make_unique<Agent>(dependencies_, toolsets_, std::move(workplace),
                                       std::move(stored), id.empty() && request.ephemeral());
  TAU_RETURN_IF_ERROR(ChooseModel(request, *agent, true));
  return std::make_shared<Session>(std::move(agent),
                                   [this](const SessionPtr& idle) { CloseIfUnused(idle); });
}

absl::StatusOr<Sessions::Attachment> Sessions::Attach(const api::AttachRequest& request) {
  TAU_ASSIGN_OR_RETURN(Workplace workplace, WorkplaceOf(request.client()));
  TAU_ASSIGN_OR_RETURN(const std::string id, ChooseId(request, workplace.cwd));
  const auto subscribe = [&](const SessionPtr& session) {
    session->Touch();
    return Attachment{session,
                      session->feed().Subscribe(request.frontend(), request.omit_history())};
  };
  if (const SessionPtr open = Find(id))
    TAU_RETURN_IF_ERROR(ChooseModel(request, open->agent(), false));

  std::unique_lock lock(mu_);
  changed_.wait(lock, [&] { return Settled(id); });
  if (const auto found = open_.find(id); found != open_.end()) {
    Attachment attachment = subscribe(found->second.session);
    changed_.notify_all();
    lock.unlock();
    attachment.session->AudienceChanged();
    return attachment;
  }
  if (open_.size() >= kMaxOpenSessions) {
    return absl::ResourceExhaustedError(absl::StrCat(
        kMaxOpenSessions, " sessions are open, which is the limit; end some of their clients"));
  }
  if (!id.empty()) in_store_work_.insert(id);
  lock.unlock();
  auto created = NewSession(request, id, std::move(workplace));
  lock.lock();
  in_store_work_.erase(id);
  changed_.notify_all();
  TAU_ASSIGN_OR_RETURN(const SessionPtr session, std::move(created));
  if (stopping_) return absl::UnavailableError("taud is stopping");

  open_[session->id()].session = session;
  screens_.Add(session->feed());
  Attachment attachment = subscribe(session);
  const std::string reason = request.reason().empty() ? "startup" : request.reason();
  dependencies_.workers.Run([session, reason] { session->Open(reason); });
  return attachment;
}

bool Sessions::Settled(const std::string& id) const {
  const auto found = open_.find(id);
  return found == open_.end() ? !in_store_work_.contains(id) : !found->second.closing;
}

void Sessions::Leave(const SessionPtr& session, const std::string& client_id, bool may_return) {
  if (const int linger = session->feed().Leave(client_id, may_return); linger > 0) {
    dependencies_.run_after(dependencies_.settings().session_linger,
                            [this, linger, weak = std::weak_ptr(session)] {
                              const SessionPtr lingering = weak.lock();
                              if (!lingering) return;
                              lingering->feed().EndLinger(linger);
                              CloseIfUnused(lingering);
                            });
  }
  if (!Deserted(*session)) session->AudienceChanged();
}

void Sessions::Dropped(const Attachment& attachment) {
  Leave(attachment.session, attachment.client_id, true);
  attachment.session->feed().Forget(attachment.client_id);
  CloseIfUnused(attachment.session);
}

absl::Status Sessions::Detach(const api::DetachRequest& request, std::stop_token stop) {
  const SessionPtr session = Find(request.session_id());
  if (!session) return absl::OkStatus();
  Leave(session, request.client_id(), request.reason().empty());
  if (!request.reason().empty() && Deserted(*session)) {
    if (const std::scoped_lock lock(mu_); open_.contains(session->id())) {
      open_[session->id()].close_reason = request.reason();
    }
    session->Cancel();
    CloseIfUnused(session);
    std::unique_lock lock(mu_);
    changed_.wait(lock, stop, [&] {
      return !open_.contains(session->id()) || !Deserted(*session) ||
             open_[session->id()].session != session;
    });
  }
  session->feed().End(request.client_id());
  return absl::OkStatus();
}

void Sessions::CloseIfUnused(const SessionPtr& session) {
  dialogs_.Reconsider();
  std::unique_lock lock(mu_);
  const auto found = open_.find(session->id());
  if (found == open_.end() || found->second.session != session || found->second.closing) return;
  if (!(stopping_ || Deserted(*session)) || !session->Retire()) return;
  found->second.closing = true;
  const std::string reason = found->second.close_reason;
  lock.unlock();

  session->Close(reason);
  screens_.Remove(session->feed());
  dialogs_.Reconsider();
  lock.lock();
  open_.erase(found);
  changed_.notify_all();
}

SessionPtr Sessions::Find(const std::string& id) const {
  const std::scoped_lock lock(mu_);
  const auto found = open_.find(id);
  return found == open_.end() ? nullptr : found->second.session;
}

std::vector<SessionPtr> Sessions::All() const {
  const std::scoped_lock lock(mu_);
  std::vector<SessionPtr> sessions;
  sessions.reserve(open_.size());
  for (const auto& [id, entry] : open_) sessions.push_back(entry.session);
  return sessions;
}

absl::StatusOr<SessionPtr> Sessions::Use(const std::string& id, std::stop_token stop) const {
  SessionPtr session = Find(id);
  if (!session) {
    return absl::NotFoundError(
        absl::StrCat("the session \"", id, "\" is not open; attach to it first"));
  }
  session->Touch();
  TAU_RETURN_IF_ERROR(session->WaitUntilOpen(std::move(stop)));
  return session;
}

void Sessions::MarkOpen(api::SessionInfo& info) const {
  const SessionPtr session = Find(info.id());
  info.set_open(session != nullptr);
  info.set_running(session && session->busy());
}

absl::StatusOr<std::vector<api::SessionInfo>> Sessions::List() const {
  TAU_ASSIGN_OR_RETURN(auto stored, dependencies_.store.List());
  for (api::SessionInfo& info : stored) MarkOpen(info);
  return stored;
}

absl::StatusOr<api::GetSessionResponse> Sessions::Load(const std::string& prefix) const {
  TAU_ASSIGN_OR_RETURN(const std::string id, ResolveId(prefix));
  TAU_ASSIGN_OR_RETURN(auto stored, dependencies_.store.Load(id));
  MarkOpen(*stored.mutable_session());
  return stored;
}

absl::Status Sessions::Delete(const std::string& prefix) {
  TAU_ASSIGN_OR_RETURN(const std::string id, ResolveId(prefix));
  if (const SessionPtr open = Find(id);
      open && open->feed().audience().clients == 0 && !open->busy()) {
    open->feed().EndLinger(Feed::kAnyLinger);
    CloseIfUnused(open);
  }
  std::unique_lock lock(mu_);
  changed_.wait(lock, [&] { return Settled(id); });
  if (open_.contains(id)) {
    return absl::FailedPreconditionError(
        absl::StrCat("the session ", id, " is in use; leave it, or let its turn end, first"));
  }
  in_store_work_.insert(id);
  lock.unlock();
  absl::Status status = dependencies_.store.Delete(id);
  lock.lock();
  in_store_work_.erase(id);
  changed_.notify_all();
  return status;
}

void Sessions::Shutdown() {
  std::unique_lock lock(mu_);
  stopping_ = true;
  lock.unlock();
  const std::vector<SessionPtr> sessions = All();
  dependencies_.workers.RunAll(sessions.size(), [&](size_t i) {
    sessions[i]->Abandon();
    CloseIfUnused(sessions[i]);
  });
  screens_.daemon_feed().EndAll();
  lock.lock();
  changed_.wait(lock, [&] { return open_.empty(); });
}

}  // namespace tau
