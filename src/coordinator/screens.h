#ifndef TAU_COORDINATOR_SCREENS_H_
#define TAU_COORDINATOR_SCREENS_H_

#include <map>
#include <mutex>
#include <string>

#include "base/status.h"
#include "coordinator/feed.h"

namespace tau {

// Keeps plugins' panels and surfaces on the feeds where they belong, within their limits.
// Thread-safe.
//
// A panel of one of the daemon's plugins shows on every feed. Where a method takes `own`, that is
// the feed of the one session that the plugin belongs to, or null.
class Screens {
 public:
  // Has the daemon's panels, and no session.
  Feed& daemon_feed() { return daemon_feed_; }

  // A session's feed gets the daemon's panels, from now until it is removed.
  void Add(Feed& feed);
  void Remove(Feed& feed);
  void Broadcast(api::Event event);

  absl::Status RenderView(const std::string& plugin, Feed* own, wire::View view, int max_views);
  void CloseView(const std::string& plugin, Feed* own, const std::string& view_id);
  absl::Status SetSurface(const std::string& plugin, Feed& feed,
                          const wire::SetSurfaceRequest& request);
  void SetKeyboard(const std::string& plugin, Feed& feed, const wire::Keyboard& keyboard);
  // The plugin that last asked for the feed's keys, or empty.
  std::string KeyboardOwner(Feed& feed);
  void Clear(const std::string& plugin, Feed* own);

 private:
  // These need mu_.
  void PublishPanel(const std::string& plugin, Feed* own, wire::View view, bool closed);
  void PublishEverywhere(api::Event event);

  std::mutex mu_;
  Feed daemon_feed_{{}, false};
  // Each with the plugin that has its keyboard.
  std::map<Feed*, std::string> feeds_;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_SCREENS_H_
