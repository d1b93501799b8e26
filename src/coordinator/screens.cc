#include "coordinator/screens.h"

#include "absl/strings/str_cat.h"
#include "coordinator/plugin_services.h"

namespace tau {
namespace {

constexpr size_t kMaxSurfaceBytes = size_t{1} << 20;

void PublishSurface(const std::string& plugin, Feed& feed, const wire::Surface& surface,
                    bool removed) {
  feed.Emit([&](api::Event& event) {
    api::PluginSurface& item = *event.mutable_surface();
    item.set_plugin(plugin);
    *item.mutable_surface() = surface;
    item.set_removed(removed);
  });
}

wire::View ViewNamed(const std::string& id) {
  wire::View view;
  view.set_id(id);
  return view;
}

}  // namespace

void Screens::Add(Feed& feed) {
  const std::scoped_lock lock(mu_);
  feeds_[&feed];
  for (const Feed::EventPtr& panel : daemon_feed_.Panels()) feed.Share(panel);
}

void Screens::Remove(Feed& feed) {
  const std::scoped_lock lock(mu_);
  feeds_.erase(&feed);
}

void Screens::Broadcast(api::Event event) {
  const std::scoped_lock lock(mu_);
  PublishEverywhere(std::move(event));
}

void Screens::PublishEverywhere(api::Event event) {
  const auto shared = std::make_shared<const api::Event>(std::move(event));
  daemon_feed_.Share(shared);
  for (const auto& [feed, keyboard_owner] : feeds_) feed->Share(shared);
}

void Screens::PublishPanel(const std::string& plugin, Feed* own, wire::View view, bool closed) {
  api::Event event;
  api::Panel& panel = *event.mutable_panel();
  panel.set_plugin(plugin);
  *panel.mutable_view() = std::move(view);
  panel.set_closed(closed);
  if (own == nullptr) return PublishEverywhere(std::move(event));
  own->Publish(std::move(event));
}

absl::Status Screens::RenderView(const std::string& plugin, Feed* own, wire::View view,
                                 int max_views) {
  const std::scoped_lock lock(mu_);
  const std::set<std::string> open = (own != nullptr ? *own : daemon_feed_).PanelIds(plugin);
  if (!open.contains(view.id()) && std::cmp_greater_equal(open.size(), max_views)) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "the plugin has ", max_views, " views open, which is the limit; close one, or raise ",
        "host.max_views_per_plugin"));
  }
  PublishPanel(plugin, own, std::move(view), false);
  return absl::OkStatus();
}

void Screens::CloseView(const std::string& plugin, Feed* own, const std::string& view_id) {
  const std::scoped_lock lock(mu_);
  if (!(own != nullptr ? *own : daemon_feed_).PanelIds(plugin).contains(view_id)) return;
  PublishPanel(plugin, own, ViewNamed(view_id), true);
}

absl::Status Screens::SetSurface(const std::string& plugin, Feed& feed,
                                 const wire::SetSurfaceRequest& request) {
  if (request.ByteSizeLong() > kMaxSurfaceBytes) {
    return absl::ResourceExhaustedError("the surface is over the limit of 1 MiB; send fewer lines");
  }
  const std::scoped_lock lock(mu_);
  const std::set<std::string> open = feed.SurfaceKeys(plugin);
  if (!open.contains(request.surface().key())) {
    if (request.remove()) return absl::OkStatus();
    if (open.size() >= kMaxSurfaces) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "the plugin has ", kMaxSurfaces, " surfaces, which is the limit; remove one"));
    }
  }
  PublishSurface(plugin, feed, request.surface(), request.remove());
  return absl::OkStatus();
}

void Screens::SetKeyboard(const std::string& plugin, Feed& feed, const wire::Keyboard& keyboard) {
  const std::scoped_lock lock(mu_);
  const auto found = feeds_.find(&feed);
  const bool wanted = keyboard.intercept() || keyboard.focused();
  if (found == feeds_.end() || (!wanted && found->second != plugin)) return;
  found->second = wanted ? plugin : "";
  feed.Emit([&](api::Event& event) { *event.mutable_keyboard() = keyboard; });
}

std::string Screens::KeyboardOwner(Feed& feed) {
  const std::scoped_lock lock(mu_);
  const auto found = feeds_.find(&feed);
  return found == feeds_.end() ? "" : found->second;
}

void Screens::Clear(const std::string& plugin, Feed* own) {
  const std::scoped_lock lock(mu_);
  for (const std::string& id : (own != nullptr ? *own : daemon_feed_).PanelIds(plugin)) {
    PublishPanel(plugin, own, ViewNamed(id), true);
  }
  for (auto& [feed, keyboard_owner] : feeds_) {
    if (own != nullptr && feed != own) continue;
    for (const std::string& key : feed->SurfaceKeys(plugin)) {
      wire::Surface surface;
      surface.set_key(key);
      PublishSurface(plugin, *feed, surface, true);
    }
    if (keyboard_owner != plugin) continue;
    keyboard_owner.clear();
    feed->Emit([](api::Event& event) { event.mutable_keyboard(); });
  }
}

}  // namespace tau
