#ifndef TAU_COORDINATOR_DISPATCHER_H_
#define TAU_COORDINATOR_DISPATCHER_H_

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "coordinator/notices.h"
#include "coordinator/plugin.h"
#include "coordinator/trace.h"

namespace tau {

using EventPtr = std::shared_ptr<const EncodedEvent>;
using FillEvent = std::function<void(wire::HandleEventRequest&)>;

// What came of one hook at one plugin.
struct HookReply {
  const wire::EventResponse& response() const { return full.response(); }

  std::shared_ptr<const PluginInfo> plugin;
  // Holds only what the event heeds. Empty when the hook failed.
  wire::HandleEventResponse full;
  // Set when the hook failed, and the plugin's policy stops what it would have judged.
  std::optional<api::Block> failure;
  // For the caller to complete and record.
  TraceStep trace;
};

// Sends one session's events to its plugins. It shows the diagnostics in replies, warns of each
// failed hook that is skipped, and applies the failure policy. Thread-safe.
//
// Hooks go to the plugins of the moment, so that a new guard holds at once. Other events go to
// those that were there when the dispatcher was made.
class Dispatcher {
 public:
  Dispatcher(std::function<PluginList()> current, std::string session_id, NoticeSink notify,
             std::stop_token stop);

  const PluginList& plugins() const { return plugins_; }
  PluginList Current() const { return current_(); }
  bool cancelled() const { return stop_.stop_requested(); }
  CallContext ContextFor(std::string label) const { return {session_id_, std::move(label), stop_}; }

  // Those that want `event`, in load order.
  PluginList Listeners(string_view event) const;
  // Whether a hook's chain, which starts empty, has a plugin at `index`. At its end, it grows by
  // those that have come to listen meanwhile, such as a renamed guard, whose former entry passes
  // everything.
  bool Reaches(string_view event, PluginList& chain, size_t index) const;
  EventPtr Encode(string_view event, const FillEvent& fill) const;

  // Queues an event. `fill` runs only if a plugin wants it, as in AskAll.
  void Post(string_view event, const FillEvent& fill) const;

  // Asks every listener at once, and blocks for their replies, which come in load order.
  std::vector<HookReply> AskAll(string_view event, const FillEvent& fill) const;
  // Blocks for the replies of `plugins`, in their order. `label` names the call in a dialog.
  std::vector<HookReply> Ask(const PluginList& plugins, const EventPtr& event,
                             const std::string& label) const;
  HookReply AskOne(const std::shared_ptr<Plugin>& plugin, const EventPtr& event,
                   const std::string& label) const;

 private:
  void Accept(const std::string& event, HookReply& reply) const;
  void Fail(const EncodedEvent& event, const absl::Status& status, HookReply& reply) const;

  std::function<PluginList()> current_;
  PluginList plugins_;
  std::string session_id_;
  NoticeSink notify_;
  std::stop_token stop_;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_DISPATCHER_H_
