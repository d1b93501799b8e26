#include "coordinator/plugin.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "coordinator/event_names.h"

namespace tau {

bool PluginInfo::Wants(string_view event) const {
  if (Has(absl::StrCat("events:", event))) return IsCommonEvent(event) || Has("agent");
  const auto filter = capabilities.lower_bound("events:");
  const bool filtered = filter != capabilities.end() && absl::StartsWith(*filter, "events:");
  return !filtered && Has("events") && IsCommonEvent(event);
}

std::shared_ptr<const EncodedEvent> EncodedEvent::From(wire::HandleEventRequest request) {
  auto event = std::make_shared<EncodedEvent>();
  event->name = request.event();
  event->session_id = request.session_id();
  if (request.has_detail()) {
    wire::HandleEventRequest detail;
    detail.set_allocated_detail(request.release_detail());
    event->detail = detail.SerializeAsString();
  }
  event->request = request.SerializeAsString();
  return event;
}

}  // namespace tau
