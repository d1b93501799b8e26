#include "coordinator/dispatcher.h"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/synchronization/blocking_counter.h"
#include "coordinator/merge.h"

namespace tau {
namespace {

constexpr size_t kMaxNoticesInReply = 100;

bool FailureBlocks(OnFailure policy, string_view event) {
  switch (policy) {
    case OnFailure::kSkip:
      return false;
    case OnFailure::kBlockTools:
      return event == "before_tool_exec";
    case OnFailure::kBlock:
      return event != "compaction_before" && event != "session_start";
  }
  return true;
}

std::string HowToLift(const PluginInfo& plugin) {
  if (plugin.on_failure == OnFailure::kBlockTools) {
    return "Mend or remove the extension, then run /reload.";
  }
  return absl::StrCat("It is a guard, so nothing passes unjudged. The user can run `tauctl plugin ",
                      "restart ", plugin.file, "`, or go on without it after `tauctl plugin ",
                      "disable ", plugin.file, "`.");
}

}  // namespace

Dispatcher::Dispatcher(std::function<PluginList()> current, std::string session_id,
                       NoticeSink notify, std::stop_token stop)
    : current_(std::move(current)),
      plugins_(current_()),
      session_id_(std::move(session_id)),
      notify_(std::move(notify)),
      stop_(std::move(stop)) {}

PluginList Dispatcher::Listeners(string_view event) const {
  PluginList listeners;
  for (const auto& plugin : plugins_) {
    if (plugin->info()->Wants(event)) listeners.push_back(plugin);
  }
  return listeners;
}

bool Dispatcher::Reaches(string_view event, PluginList& chain, size_t index) const {
  if (index < chain.size()) return true;
  for (auto& plugin : Current()) {
    if (std::ranges::count(chain, plugin) == 0 && plugin->info()->Wants(event)) {
      chain.push_back(std::move(plugin));
    }
  }
  return index < chain.size();
}

EventPtr Dispatcher::Encode(string_view event, const FillEvent& fill) const {
  wire::HandleEventRequest request;
  request.set_event(std::string(event));
  request.set_session_id(session_id_);
  fill(request);
  return EncodedEvent::From(std::move(request));
}

void Dispatcher::Post(string_view event, const FillEvent& fill) const {
  const PluginList listeners = Listeners(event);
  if (listeners.empty()) return;
  const EventPtr encoded = Encode(event, fill);
  for (const auto& plugin : listeners) plugin->Post(encoded);
}

std::vector<HookReply> Dispatcher::AskAll(string_view event, const FillEvent& fill) const {
  std::vector<HookReply> replies;
  EventPtr encoded;
  for (PluginList chain; Reaches(event, chain, replies.size());) {
    if (!encoded) encoded = Encode(event, fill);
    const PluginList unasked(chain.begin() + std::ssize(replies), chain.end());
    std::ranges::move(Ask(unasked, encoded, encoded->name), std::back_inserter(replies));
  }
  return replies;
}

std::vector<HookReply> Dispatcher::Ask(const PluginList& plugins, const EventPtr& event,
                                       const std::string& label) const {
  std::vector<HookReply> replies(plugins.size());
  std::vector<absl::Status> statuses(plugins.size());
  absl::BlockingCounter waiting(static_cast<int>(plugins.size()));
  for (size_t i = 0; i < plugins.size(); ++i) {
    plugins[i]->Hook(event, ContextFor(label),
                     [&, i](absl::StatusOr<wire::HandleEventResponse> outcome) {
                       replies[i].trace.end = absl::Now();
                       statuses[i] = outcome.status();
                       if (outcome.ok()) replies[i].full = *std::move(outcome);
                       waiting.DecrementCount();
                     });
  }
  waiting.Wait();

  for (size_t i = 0; i < plugins.size(); ++i) {
    HookReply& reply = replies[i];
    reply.plugin = plugins[i]->info();
    reply.trace.event = event;
    reply.trace.step.set_event(event->name);
    reply.trace.step.set_plugin(reply.plugin->name);
    reply.trace.step.set_file(reply.plugin->file);
    if (statuses[i].ok()) {
      Accept(event->name, reply);
    } else {
      Fail(*event, statuses[i], reply);
    }
  }
  return replies;
}

HookReply Dispatcher::AskOne(const std::shared_ptr<Plugin>& plugin, const EventPtr& event,
                             const std::string& label) const {
  return std::move(Ask({plugin}, event, label).front());
}

void Dispatcher::Accept(const std::string& event, HookReply& reply) const {
  reply.trace.step.set_verdict("pass");
  if (!reply.full.has_response()) return;
  const std::string& name = reply.plugin->name;
  const std::vector<Refusal> refusals = VetResponse(event, *reply.full.mutable_response());
  for (const Refusal& refusal : refusals | std::views::take(kMaxNoticesInReply)) {
    reply.trace.AddRefusal(refusal.field, "", absl::StrCat("ignored: ", refusal.reason));
    notify_(Warning(
        absl::StrCat("Ignored ", refusal.field, " from plugin ", name, ": ", refusal.reason, ".")));
  }
  for (const wire::Diagnostic& diagnostic :
       reply.response().diagnostics() | std::views::take(kMaxNoticesInReply)) {
    notify_(NoticeOf(name, diagnostic));
  }
  if (reply.response().suppress_default()) reply.trace.step.set_verdict("suppressed");
}

void Dispatcher::Fail(const EncodedEvent& event, const absl::Status& status,
                      HookReply& reply) const {
  const PluginInfo& plugin = *reply.plugin;
  const std::string cause = ValidUtf8(absl::StripSuffix(status.message(), "."));
  reply.trace.step.set_note(cause);
  reply.trace.step.set_verdict("skipped");
  if (cancelled()) return;  // The caller stops too, and there is nothing to warn of.

  const std::string failed =
      absl::StrCat("plugin ", plugin.name, " failed on ", event.name, ": ", cause, ".");
  if (!FailureBlocks(plugin.on_failure, event.name)) {
    notify_(Warning(absl::StrCat("Skipped a hook: ", failed)));
    return;
  }
  reply.trace.step.set_verdict("failed");
  api::Block& block = reply.failure.emplace();
  block.set_plugin(plugin.name);
  block.set_reason(absl::StrCat(failed, " ", HowToLift(plugin)));
  block.set_failure(true);
  LogNotice(Warning(absl::StrCat("Blocked: ", failed)));
}

}  // namespace tau
