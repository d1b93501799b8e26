#include "cli/chat/session_state.h"

#include <algorithm>

namespace tau::cli {
namespace {

using LiveTool = SessionState::Tool;

constexpr size_t kKeptOutputBytes = 4096;

// Replaces the item that has the same key, adds it at the end, or removes it.
template <typename Item, typename KeyOf>
void PutItem(std::vector<Item>& items, const Item& item, bool remove, KeyOf key_of) {
  const auto found = std::ranges::find(items, key_of(item), key_of);
  if (found == items.end()) {
    if (!remove) items.push_back(item);
  } else if (remove) {
    items.erase(found);
  } else {
    *found = item;
  }
}

LiveTool* FindLiveTool(SessionState& state, const std::string& call_id) {
  const auto found = std::ranges::find(state.tools, call_id,
                                       [](const LiveTool& tool) { return tool.call.call_id(); });
  return found == state.tools.end() ? nullptr : &*found;
}

void StartLiveTool(SessionState& state, const api::RunningTool& call, absl::Time now) {
  if (LiveTool* known = FindLiveTool(state, call.call_id())) {
    known->call = call;
  } else {
    state.tools.push_back({call, now - absl::Milliseconds(call.elapsed_ms())});
  }
}

void NoteToolProgress(SessionState& state, const api::ToolProgress& progress) {
  LiveTool* tool = FindLiveTool(state, progress.call_id());
  if (tool == nullptr) return;
  if (!progress.append()) {
    tool->status = progress.text();
    return;
  }
  tool->output += progress.text();
  tool->output.erase(0, tool->output.size() - std::min(tool->output.size(), kKeptOutputBytes));
}

SessionState StateOfSnapshot(const api::Snapshot& snapshot, absl::Time now) {
  SessionState state{.info = snapshot.session(),
                     .queue = snapshot.queue(),
                     .dialogs = {snapshot.dialogs().begin(), snapshot.dialogs().end()},
                     .panels = {snapshot.panels().begin(), snapshot.panels().end()},
                     .surfaces = {snapshot.surfaces().begin(), snapshot.surfaces().end()},
                     .keyboard = snapshot.keyboard()};
  if (snapshot.session().running()) state.busy_since = now;
  for (const api::RunningTool& call : snapshot.running_tools()) StartLiveTool(state, call, now);
  return state;
}

}  // namespace

void SessionState::Apply(const api::Event& event, absl::Time now) {
  switch (event.kind_case()) {
    case api::Event::kSnapshot:
      *this = StateOfSnapshot(event.snapshot(), now);
      break;
    case api::Event::kTurnStarted:
      busy_since = now;
      break;
    case api::Event::kToolStarted:
      StartLiveTool(*this, event.tool_started(), now);
      break;
    case api::Event::kToolProgress:
      NoteToolProgress(*this, event.tool_progress());
      break;
    case api::Event::kMessage:
      std::erase_if(tools, [&](const Tool& tool) {
        return tool.call.call_id() == event.message().tool_call_id();
      });
      break;
    case api::Event::kIdle:
      busy_since.reset();
      [[fallthrough]];
    case api::Event::kTurnEnded:
      tools.clear();
      compacting = false;
      break;
    case api::Event::kQueue:
      queue = event.queue();
      break;
    case api::Event::kDialog:
      PutItem(dialogs, event.dialog(), false, [](const api::Dialog& item) { return item.id(); });
      break;
    case api::Event::kDialogClosed:
      std::erase_if(dialogs,
                    [&](const api::Dialog& item) { return item.id() == event.dialog_closed(); });
      break;
    case api::Event::kPanel:
      PutItem(panels, event.panel(), event.panel().closed(),
              [](const api::Panel& item) { return std::pair(item.plugin(), item.view().id()); });
      break;
    case api::Event::kSurface:
      PutItem(surfaces, event.surface(), event.surface().removed(),
              [](const auto& item) { return std::pair(item.plugin(), item.surface().key()); });
      break;
    case api::Event::kKeyboard:
      keyboard = event.keyboard();
      break;
    case api::Event::kSession:
      info = event.session();
      break;
    case api::Event::kCompaction:
      compacting = !event.compaction().finished();
      break;
    default:
      break;
  }
}

bool SessionState::HasSurface(wire::Surface::Placement placement) const {
  return std::ranges::any_of(
      surfaces, [&](const auto& item) { return item.surface().placement() == placement; });
}

}  // namespace tau::cli
