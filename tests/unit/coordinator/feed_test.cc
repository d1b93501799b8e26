#include "coordinator/feed.h"

#include <gmock/gmock.h>

namespace tau {
namespace {

constexpr auto kFull = api::AttachRequest::FRONTEND_FULL;

void Stream(Feed& feed, const std::string& text) {
  feed.Emit([&](api::Event& event) { event.mutable_delta()->set_text(text); });
}

TEST(Feed, ALateClientGetsWhatCameBeforeInItsSnapshotAndTheRestOnce) {
  Feed feed({}, false);
  Stream(feed, "void");
  feed.Emit([](api::Event& event) { event.mutable_retry(); });
  Stream(feed, "Hel");
  const std::string client = feed.Subscribe(kFull, false);
  Stream(feed, "lo");
  feed.End(client);

  EXPECT_EQ(feed.Next(client, {})->snapshot().pending().text(), "Hel");
  EXPECT_EQ(feed.Next(client, {})->delta().text(), "lo");
  EXPECT_EQ(feed.Next(client, {}), nullptr);
}

TEST(Feed, AClientThatFallsBehindGetsTheSameTextInFewerEvents) {
  Feed feed({}, false);
  const std::string client = feed.Subscribe(kFull, false);
  for (int i = 0; i < 1000; ++i) Stream(feed, "x");
  feed.Emit([](api::Event& event) { event.mutable_idle(); });

  EXPECT_TRUE(feed.Next(client, {})->has_snapshot());
  EXPECT_EQ(feed.Next(client, {})->delta().text(), std::string(1000, 'x'));
  EXPECT_TRUE(feed.Next(client, {})->has_idle());
}

TEST(Feed, AClientThatStopsReadingGetsASnapshotInPlaceOfItsBacklog) {
  Feed feed({}, false);
  const std::string client = feed.Subscribe(kFull, false);
  const std::string piece(size_t{1} << 20, 'x');
  for (int i = 0; i < 40; ++i) Stream(feed, piece);
  feed.End(client);

  EXPECT_EQ(feed.Next(client, {})->snapshot().pending().text().size(), 40 * piece.size());
  EXPECT_EQ(feed.Next(client, {}), nullptr);
}

TEST(Feed, AClientThatFallsBehindSkipsOutdatedVersionsOfAPanel) {
  Feed feed({}, false);
  const std::string client = feed.Subscribe(kFull, false);
  const auto draw = [&](const char* id, char fill) {
    feed.Emit([&](api::Event& event) {
      event.mutable_panel()->mutable_view()->set_id(id);
      event.mutable_panel()->mutable_view()->set_title(std::string(size_t{1} << 20, fill));
    });
  };
  draw("other", '-');
  for (char fill = 'A'; fill <= 'z'; ++fill) draw("busy", fill);
  feed.End(client);

  EXPECT_THAT(feed.Next(client, {})->snapshot().panels(), testing::IsEmpty());
  EXPECT_EQ(feed.Next(client, {})->panel().view().id(), "other");
  EXPECT_EQ(feed.Next(client, {})->panel().view().title()[0], 'z');
  EXPECT_EQ(feed.Next(client, {}), nullptr);
}

TEST(Feed, KeepsAFrontendsPlaceUntilItsLatestWaitHasEnded) {
  Feed feed({}, false);
  const int first = feed.Leave(feed.Subscribe(kFull, false), true);
  const int second = feed.Leave(feed.Subscribe(kFull, false), true);
  feed.EndLinger(first);
  EXPECT_TRUE(feed.audience().dialogs);
  EXPECT_EQ(feed.audience().clients, 0);
  feed.EndLinger(second);
  EXPECT_FALSE(feed.audience().dialogs);
}

}  // namespace
}  // namespace tau
