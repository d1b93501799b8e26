#include "host/call_router.h"

#include <future>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "broker/parse.h"

namespace tau {
namespace {

// grpc-go's default, which go-plugin does not raise.
constexpr size_t kStockRequestLimit = size_t{4} << 20;

absl::Status CallCancelled() { return absl::CancelledError("the call was cancelled"); }

PluginAnswer Interpret(absl::StatusOr<std::string> reply, const PluginRequest& request,
                       const std::shared_ptr<Extension>& from) {
  if (reply.ok()) return {std::move(reply), from};
  const absl::Status& status = reply.status();
  if (absl::IsResourceExhausted(status) && request.body.size() > kStockRequestLimit) {
    return {absl::ResourceExhaustedError(absl::StrFormat(
        "it refused a request of %.1f MiB, and stock Go plugins take at most 4 MiB. Run /compact "
        "to shorten the conversation",
        static_cast<double>(request.body.size()) / (1 << 20)))};
  }
  // Cancelled is kept for calls that we cancel.
  return {absl::Status(absl::IsCancelled(status) ? absl::StatusCode::kUnknown : status.code(),
                       status.message().empty() ? absl::StatusCodeToString(status.code())
                                                : std::string(status.message())),
          from};
}

}  // namespace

CallRouter::CallRouter(PluginContext context, std::shared_ptr<PluginMetrics> metrics,
                       std::function<void(const std::string&, string_view)> on_event_trouble)
    : context_(std::move(context)),
      metrics_(std::move(metrics)),
      on_event_trouble_(std::move(on_event_trouble)) {}

void CallRouter::Call(PluginRequest request, Done done) {
  const auto call = std::make_shared<PendingCall>();
  call->id = next_id_++;
  call->request = std::move(request);
  call->done = std::move(done);
  const CallContext& context = call->request.context;
  if (context.stop.stop_possible()) {
    call->on_stop.emplace(context.stop, [weak = weak_from_this(), id = call->id] {
      const auto self = weak.lock();
      if (!self) return;
      Locked locked(*self);
      self->Abandon(locked, id, CallCancelled());
    });
  }

  Locked locked(*this);
  calls_.emplace(call->id, call);
  if (context.stop.stop_requested()) return Finish(locked, call->id, {CallCancelled()});
  if (refusal_) return Finish(locked, call->id, refusal_->For(call->request.kind));
  StartTimer(*call);
  if (Serves() && !lanes_.contains(context.session_id)) return Send(locked, *call, current_);
  LaneOf(context.session_id).waiting.PushCall(call->id);
  Pump(locked, context.session_id);
}

PluginAnswer CallRouter::CallAndWait(PluginRequest request) {
  const auto answer = std::make_shared<std::promise<PluginAnswer>>();
  std::future<PluginAnswer> result = answer->get_future();
  Call(std::move(request), [answer](PluginAnswer given) { answer->set_value(std::move(given)); });
  return result.get();
}

void CallRouter::Post(std::shared_ptr<const EncodedEvent> event) {
  const std::string session_id = event->session_id;
  Locked locked(*this);
  if (refusal_) return;
  // Ticks do not pile up, and do not wait for another process.
  if (session_id.empty() && (!Serves() || !LaneOf(session_id).waiting.empty())) return;
  NoteDropped(locked, session_id, LaneOf(session_id).waiting.PushEvent(std::move(event)));
  Pump(locked, session_id);
}

void CallRouter::PostDelta(const std::string& session_id, string_view event, string_view text,
                           bool first) {
  Locked locked(*this);
  if (refusal_) return;
  SessionLane& lane = LaneOf(session_id);
  lane.session_closed = false;
  NoteDropped(locked, session_id, lane.waiting.PushDelta(event, text, first));
  Pump(locked, session_id);
}

void CallRouter::SetEventTimeout(absl::Duration timeout) {
  const std::scoped_lock lock(mu_);
  event_timeout_ = timeout;
}

void CallRouter::Serve(std::shared_ptr<Extension> extension, const Events& greeting) {
  Locked locked(*this);
  current_ = std::move(extension);
  refusal_.reset();
  for (const auto& event : greeting) LaneOf(event->session_id).waiting.Greet(event);
  std::vector<std::string> sessions;
  for (auto& [session_id, lane] : lanes_) {
    lane.event_in_flight = 0;  // The new process does not wait for the old one.
    sessions.push_back(session_id);
  }
  for (const std::string& session_id : sessions) Pump(locked, session_id);
}

void CallRouter::Hold() {
  const std::scoped_lock lock(mu_);
  current_.reset();
  refusal_.reset();
}

void CallRouter::Refuse(const absl::StatusOr<std::string>& hook_answer,
                        const absl::Status& other_answer) {
  Locked locked(*this);
  current_.reset();
  refusal_ = {hook_answer, other_answer};
  lanes_.clear();
  for (const auto& [session_id, idle] : finishing_) idle->notify_one();
  for (const auto& [id, call] : decltype(calls_)(calls_)) {
    if (!call->target) Finish(locked, id, refusal_->For(call->request.kind));
  }
}

void CallRouter::FinishSession(const std::string& session_id, Clock::time_point deadline) {
  std::unique_lock lock(mu_);
  std::condition_variable idle;
  const auto waiting = finishing_.emplace(session_id, &idle);
  idle.wait_until(lock, deadline, [&] {
    const auto lane = lanes_.find(session_id);
    return lane == lanes_.end() || lane->second.Idle();
  });
  finishing_.erase(waiting);
  const auto lane = lanes_.find(session_id);
  if (lane == lanes_.end()) return;
  lane->second.session_closed = true;
  if (lane->second.Unused()) lanes_.erase(lane);
}

std::vector<Caller::Serving> CallRouter::Serving(int process, const std::string& call_id) {
  uint64_t named = 0;
  if (!absl::SimpleAtoi(call_id, &named)) named = 0;
  std::vector<Caller::Serving> serving;
  const std::scoped_lock lock(mu_);
  const auto add = [&](const PendingCall& call) {
    if (!call.target || call.target->process().serial() != process) return false;
    const CallContext& context = call.request.context;
    if (!context.session_id.empty()) serving.push_back({context.session_id, context.label});
    return true;
  };
  if (const auto found = calls_.find(named); found == calls_.end() || !add(*found->second)) {
    for (const auto& [id, call] : calls_) add(*call);
  }
  return serving;
}

CallRouter::SessionLane& CallRouter::LaneOf(const std::string& session_id) {
  const auto found = lanes_.find(session_id);
  if (found != lanes_.end()) return found->second;
  return lanes_.emplace(session_id, SessionLane{Lane(session_id)}).first->second;
}

void CallRouter::Pump(Locked& locked, const std::string& session_id) {
  const auto found = lanes_.find(session_id);
  if (found == lanes_.end()) return;
  SessionLane& lane = found->second;
  while (Serves() && lane.event_in_flight == 0 && !lane.waiting.empty()) {
    const Lane::Next next = lane.waiting.Pop();
    if (next.event) {
      SendEvent(locked, lane, next.event);
    } else if (const auto call = calls_.find(next.call); call != calls_.end()) {
      Send(locked, *call->second, current_);
    }
  }
  if (!lane.Idle()) return;
  for (auto [each, end] = finishing_.equal_range(session_id); each != end; ++each) {
    each->second->notify_one();
  }
  if (lane.Unused()) lanes_.erase(found);
}

void CallRouter::SendEvent(Locked& locked, SessionLane& lane,
                           const std::shared_ptr<const EncodedEvent>& event) {
  const auto call = std::make_shared<PendingCall>();
  call->id = next_id_++;
  call->request = {.kind = CallKind::kEvent,
                   .context = {.session_id = event->session_id, .label = event->name},
                   .body = PluginRequest::BodyOf(event),
                   .timeout = event_timeout_};
  call->done = [self = shared_from_this(), event](const PluginAnswer& answer) {
    self->ReportOn(*event, answer);
  };
  lane.event_in_flight = call->id;
  calls_.emplace(call->id, call);
  StartTimer(*call);
  Send(locked, *call, current_);
}

void CallRouter::Send(Locked& locked, PendingCall& call, std::shared_ptr<Extension> target) {
  const Extension::Route route = target->RouteOf(call.request.kind);
  RpcBody body = call.request.body;
  if (!route.agent) body.tail = {};
  call.rpc = target->process().channel().Prepare(
      route.method, std::move(body), absl::StrCat(call.id),
      [self = shared_from_this(), id = call.id, agent = route.agent](auto reply) {
        self->OnReply(id, agent, std::move(reply));
      });
  if (call.request.last && target == current_) current_.reset();
  call.target = std::move(target);
  locked.Later([rpc = call.rpc] { rpc->Start(); });
}

void CallRouter::OnReply(uint64_t id, bool agent_route, absl::StatusOr<std::string> reply) {
  Locked locked(*this);
  const auto found = calls_.find(id);
  if (found == calls_.end()) return;
  PendingCall& call = *found->second;
  const std::shared_ptr<Extension> target = call.target;
  if (agent_route && absl::IsUnimplemented(reply.status()) && target->FallBack(call.request.kind)) {
    return Send(locked, call, target);
  }
  if (reply.ok() || !target->process().NoticeLoss()) {
    return Finish(locked, id, Interpret(std::move(reply), call.request, target));
  }
  // The exit status says more than the broken connection does, and follows at once.
  locked.Later([self = shared_from_this(), target, id] {
    target->process().WhenEnded([self, id](const std::string& ending) {
      Locked again(*self);
      self->Finish(again, id, {absl::UnavailableError(ending)});
    });
  });
}

void CallRouter::Abandon(Locked& locked, uint64_t id, const absl::Status& reason) {
  const auto found = calls_.find(id);
  if (found == calls_.end()) return;
  if (const auto& rpc = found->second->rpc) locked.Later([rpc] { rpc->Cancel(); });
  Finish(locked, id, {reason});
}

void CallRouter::Finish(Locked& locked, uint64_t id, PluginAnswer answer) {
  auto entry = calls_.extract(id);
  if (entry.empty()) return;
  const std::shared_ptr<PendingCall>& call = entry.mapped();
  const bool failed = !answer.bytes.ok() && !absl::IsCancelled(answer.bytes.status());
  metrics_->CountCall(call->request.kind, Clock::now() - call->began, failed);
  // The call goes with the effect: its stop callback may be waiting for the lock.
  locked.Later([call, answer = std::move(answer)]() mutable { call->done(std::move(answer)); });

  const std::string& session_id = call->request.context.session_id;
  if (const auto lane = lanes_.find(session_id);
      lane != lanes_.end() && lane->second.event_in_flight == id) {
    lane->second.event_in_flight = 0;
    Pump(locked, session_id);
  }
  call_ended_.notify_all();
}

void CallRouter::ReportOn(const EncodedEvent& event, const PluginAnswer& answer) {
  if (answer.bytes.ok() && answer.bytes->empty()) return;
  const TaskGroup::Ticket ticket = context_.tasks->Enter();
  if (!ticket) return;
  const auto reply = ParseReply<wire::HandleEventResponse>(answer.bytes);
  if (!reply.ok()) {
    on_event_trouble_(event.session_id,
                      absl::StrCat("failed on ", event.name, ": ", reply.status().message()));
  } else if (!reply->response().diagnostics().empty()) {
    Caller caller = answer.from->identity();
    if (!event.session_id.empty()) caller.serving = {{event.session_id, event.name}};
    answer.from->host().Report(caller, reply->response().diagnostics());
  }
}

void CallRouter::NoteDropped(Locked& locked, const std::string& session_id, size_t events) {
  if (events == 0) return;
  metrics_->CountDropped(events);
  // On a worker, since whoever posts may hold a lock that showing a notice needs.
  if (!drop_reports_.Admit()) return;
  locked.Later([self = shared_from_this(), session_id] {
    self->context_.tasks->Run([self, session_id] {
      self->on_event_trouble_(session_id, "has fallen too far behind, and misses events");
    });
  });
}

}  // namespace tau
