#include "coordinator/ui_input.h"

namespace tau {

wire::UiInputResponse ForwardUiInput(Sessions& sessions, Session& session,
                                     const wire::UiInput& input, std::stop_token stop) {
  const bool typed = !input.key().empty() || !input.paste().empty();
  const std::string owner = sessions.screens().KeyboardOwner(session.feed());
  const Dispatcher dispatcher = session.agent().NewDispatcher(std::move(stop));
  wire::UiInputResponse response;
  for (const auto& plugin : dispatcher.plugins()) {
    const auto info = plugin->info();
    // What the user types goes only to the plugin that has asked for it.
    if (!info->Has("agent") || (typed && info->name != owner)) continue;
    const auto reply = plugin->HandleUiInput(input, dispatcher.ContextFor("input"));
    if (reply.ok() && reply->consumed()) response.set_consumed(true);
  }
  return response;
}

}  // namespace tau
