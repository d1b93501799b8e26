#include "coordinator/feed.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "base/ids.h"

namespace tau {
namespace {

// A client with more than this waiting misses live tool output and outdated versions of a panel.
// With more than the second, it gets a snapshot in place of its backlog.
constexpr size_t kLaggingBytes = size_t{1} << 20;
constexpr size_t kMaxBacklogBytes = size_t{32} << 20;
// A client with this many events waiting gets the reply's text in larger pieces.
constexpr size_t kJoinFromBacklog = 32;
constexpr size_t kMaxJoinedBytes = size_t{64} << 10;
// What an event costs in memory beyond its text.
constexpr size_t kEventOverheadBytes = 160;

// Replaces, adds or removes the item that `same` finds.
template <typename Items, typename Same>
void Put(Items& items, const typename Items::value_type* item, Same same) {
  const auto found = std::find_if(items.begin(), items.end(), same);
  if (item != nullptr) {
    (found == items.end() ? *items.Add() : *found) = *item;
  } else if (found != items.end()) {
    items.erase(found);
  }
}

bool Redraws(const api::Event& later, const api::Event& earlier) {
  return earlier.has_panel() && earlier.panel().plugin() == later.panel().plugin() &&
         earlier.panel().view().id() == later.panel().view().id();
}

}  // namespace

Feed::Feed(std::vector<MessagePtr> history, bool show_reasoning) : history_(std::move(history)) {
  state_.set_show_reasoning(show_reasoning);
}

void Feed::Publish(api::Event event) {
  Share(std::make_shared<const api::Event>(std::move(event)));
}

void Feed::Share(const EventPtr& event) {
  const std::scoped_lock lock(mu_);
  Deliver(event);
}

void Feed::PublishMessage(MessagePtr message) {
  const auto event = std::make_shared<api::Event>();
  *event->mutable_message() = *message;
  const std::scoped_lock lock(mu_);
  history_.push_back(std::move(message));
  Deliver(event);
}

void Feed::Deliver(const EventPtr& event) {
  event->has_panel() ? ApplyPanel(event) : Apply(*event);
  if (clients_.empty()) return;
  const size_t bytes = event->ByteSizeLong() + kEventOverheadBytes;
  for (auto& [id, client] : clients_) {
    if (client.behind || client.ended) continue;
    const bool lags = client.backlog_bytes > kLaggingBytes;
    if (lags && event->has_tool_progress()) continue;
    if (lags && event->has_panel() && ReplaceWaitingPanel(client, event, bytes)) continue;
    if (client.backlog_bytes > kMaxBacklogBytes) {
      client.backlog.clear();
      client.backlog_bytes = 0;
      client.behind = true;
      continue;
    }
    client.backlog.emplace_back(event, bytes);
    client.backlog_bytes += bytes;
  }
  changed_.notify_all();
}

bool Feed::ReplaceWaitingPanel(Client& client, const EventPtr& event, size_t bytes) {
  const auto last =
      std::find_if(client.backlog.rbegin(), client.backlog.rend(),
                   [&](const auto& waiting) { return Redraws(*event, *waiting.first); });
  if (last == client.backlog.rend() || last->first->panel().closed()) return false;
  client.backlog_bytes = client.backlog_bytes - last->second + bytes;
  *last = {event, bytes};
  return true;
}

void Feed::ApplyPanel(const EventPtr& event) {
  const auto same = [&](const EventPtr& open) { return Redraws(*event, *open); };
  if (event->panel().closed()) {
    std::erase_if(panels_, same);
  } else if (const auto open = std::ranges::find_if(panels_, same); open != panels_.end()) {
    *open = event;
  } else {
    panels_.push_back(event);
  }
}

void Feed::Apply(const api::Event& event) {
  const auto put_tool = [&](const std::string& id, const api::RunningTool* tool) {
    Put(*state_.mutable_running_tools(), tool, [&](const auto& t) { return t.call_id() == id; });
  };
  const auto put_dialog = [&](const std::string& id, const api::Dialog* dialog) {
    Put(*state_.mutable_dialogs(), dialog, [&](const auto& d) { return d.id() == id; });
  };
  switch (event.kind_case()) {
    case api::Event::kDelta:
      state_.mutable_pending()->mutable_text()->append(event.delta().text());
      state_.mutable_pending()->mutable_reasoning()->append(event.delta().reasoning());
      break;
    case api::Event::kMessage:
      if (event.message().role() == "assistant") state_.clear_pending();
      put_tool(event.message().tool_call_id(), nullptr);
      tool_starts_.erase(event.message().tool_call_id());
      break;
    case api::Event::kToolStarted:
      put_tool(event.tool_started().call_id(), &event.tool_started());
      tool_starts_.emplace(event.tool_started().call_id(), absl::Now());
      break;
    case api::Event::kRetry:
      state_.clear_pending();
      break;
    case api::Event::kTurnEnded:
      state_.clear_pending();
      state_.clear_running_tools();
      tool_starts_.clear();
      break;
    case api::Event::kQueue:
      *state_.mutable_queue() = event.queue();
      break;
    case api::Event::kDialog:
      put_dialog(event.dialog().id(), &event.dialog());
      break;
    case api::Event::kDialogClosed:
      put_dialog(event.dialog_closed(), nullptr);
      break;
    case api::Event::kSurface: {
      const api::PluginSurface& item = event.surface();
      Put(*state_.mutable_surfaces(), item.removed() ? nullptr : &item, [&](const auto& other) {
        return other.plugin() == item.plugin() && other.surface().key() == item.surface().key();
      });
      break;
    }
    case api::Event::kKeyboard:
      *state_.mutable_keyboard() = event.keyboard();
      break;
    case api::Event::kSession:
      *state_.mutable_session() = event.session();
      break;
    default:
      break;
  }
}

Feed::EventPtr Feed::SnapshotFor(const std::string& id, const Client& client) const {
  auto event = std::make_shared<api::Event>();
  api::Snapshot& snapshot = *event->mutable_snapshot() = state_;
  snapshot.set_client_id(id);
  for (const EventPtr& open : panels_) *snapshot.add_panels() = open->panel();
  if (!client.omit_history) {
    for (const MessagePtr& message : history_) *snapshot.add_messages() = *message;
  }
  for (api::RunningTool& tool : *snapshot.mutable_running_tools()) {
    tool.set_elapsed_ms(absl::ToInt64Milliseconds(absl::Now() - tool_starts_.at(tool.call_id())));
  }
  return event;
}

std::string Feed::Subscribe(api::AttachRequest::Frontend frontend, bool omit_history) {
  std::string id = RandomHex(8);
  const std::scoped_lock lock(mu_);
  Client& client =
      clients_[id] = {.frontend = frontend, .omit_history = omit_history, .ended = ended_};
  client.backlog.emplace_back(SnapshotFor(id, client), 0);
  if (frontend == api::AttachRequest::FRONTEND_FULL) lingering_ = false;
  return id;
}

Feed::EventPtr Feed::Next(const std::string& client_id, std::stop_token stop) {
  std::unique_lock lock(mu_);
  const auto found = clients_.find(client_id);
  if (found == clients_.end()) return nullptr;
  Client& client = found->second;
  changed_.wait(lock, stop,
                [&] { return client.behind || client.ended || !client.backlog.empty(); });
  if (stop.stop_requested()) return nullptr;
  if (std::exchange(client.behind, false)) return SnapshotFor(client_id, client);
  if (client.backlog.empty()) return nullptr;
  const auto pop = [&] {
    auto [event, bytes] = std::move(client.backlog.front());
    client.backlog.pop_front();
    client.backlog_bytes -= bytes;
    return event;
  };
  const auto text_is_next = [&] {
    return !client.backlog.empty() && !client.backlog.front().first->delta().text().empty();
  };
  if (client.backlog.size() < kJoinFromBacklog || !text_is_next()) return pop();
  const auto joined = std::make_shared<api::Event>();
  std::string& text = *joined->mutable_delta()->mutable_text();
  while (text_is_next() && text.size() < kMaxJoinedBytes) text += pop()->delta().text();
  return joined;
}

int Feed::Leave(const std::string& client_id, bool may_return) {
  const std::scoped_lock lock(mu_);
  const auto found = clients_.find(client_id);
  if (found == clients_.end() || std::exchange(found->second.left, true)) return 0;
  if (found->second.frontend != api::AttachRequest::FRONTEND_FULL) return 0;
  lingering_ = may_return;
  return may_return ? ++lingers_ : 0;
}

void Feed::EndLinger(int number) {
  const std::scoped_lock lock(mu_);
  if (number == lingers_ || number == kAnyLinger) lingering_ = false;
}

void Feed::End(const std::string& client_id) {
  const std::scoped_lock lock(mu_);
  if (const auto found = clients_.find(client_id); found != clients_.end())
    found->second.ended = true;
  changed_.notify_all();
}

void Feed::EndAll() {
  const std::scoped_lock lock(mu_);
  ended_ = true;
  lingering_ = false;
  for (auto& [id, client] : clients_) client.ended = client.left = true;
  changed_.notify_all();
}

void Feed::Forget(const std::string& client_id) {
  const std::scoped_lock lock(mu_);
  clients_.erase(client_id);
}

Feed::Audience Feed::audience() const {
  const std::scoped_lock lock(mu_);
  Audience audience{.dialogs = lingering_, .components = lingering_};
  for (const auto& [id, client] : clients_) {
    if (client.left) continue;
    ++audience.clients;
    audience.dialogs |= client.frontend != api::AttachRequest::FRONTEND_BATCH;
    audience.components |= client.frontend == api::AttachRequest::FRONTEND_FULL;
  }
  return audience;
}

std::string Feed::PendingText() const {
  const std::scoped_lock lock(mu_);
  return state_.pending().text();
}

std::optional<api::RunningTool> Feed::FindRunningTool(const std::string& call_id) const {
  const std::scoped_lock lock(mu_);
  for (const api::RunningTool& tool : state_.running_tools()) {
    if (tool.call_id() == call_id) return tool;
  }
  return std::nullopt;
}

std::vector<Feed::EventPtr> Feed::Panels() const {
  const std::scoped_lock lock(mu_);
  return panels_;
}

std::set<std::string> Feed::PanelIds(const std::string& plugin) const {
  const std::scoped_lock lock(mu_);
  std::set<std::string> ids;
  for (const EventPtr& open : panels_) {
    if (open->panel().plugin() == plugin) ids.insert(open->panel().view().id());
  }
  return ids;
}

std::set<std::string> Feed::SurfaceKeys(const std::string& plugin) const {
  const std::scoped_lock lock(mu_);
  std::set<std::string> keys;
  for (const api::PluginSurface& item : state_.surfaces()) {
    if (item.plugin() == plugin) keys.insert(item.surface().key());
  }
  return keys;
}

}  // namespace tau
