#include <gmock/gmock.h>

#include "host/lane.h"

namespace tau {
namespace {

std::shared_ptr<const EncodedEvent> Named(const std::string& name, size_t bytes = 0) {
  return std::make_shared<EncodedEvent>(
      EncodedEvent{.name = name, .request = std::string(bytes, 'x')});
}

wire::MessageDeltaPayload PopDelta(Lane& lane) {
  wire::DispatchEventRequest request;
  EXPECT_TRUE(request.ParseFromString(lane.Pop().event->request));
  return request.payload().message_delta();
}

TEST(Lane, JoinsWaitingDeltasButNotAcrossACallOrAMessage) {
  Lane lane("session");
  lane.PushDelta("message_delta", "a", true);
  lane.PushDelta("message_delta", "b", false);
  lane.PushCall(7);
  lane.PushDelta("message_delta", "c", false);
  lane.PushDelta("message_delta", "new", true);
  EXPECT_EQ(PopDelta(lane).delta(), "ab");
  EXPECT_EQ(lane.Pop().call, 7);
  const auto third = PopDelta(lane);
  EXPECT_EQ(third.delta(), "c");
  EXPECT_EQ(third.snapshot(), "abc");
  EXPECT_EQ(PopDelta(lane).snapshot(), "new");
  EXPECT_TRUE(lane.empty());
}

TEST(Lane, DropsTheOldestEventsButNoCallAndNoSessionStart) {
  Lane lane("session");
  lane.PushEvent(Named("session_start"));
  lane.PushCall(7);
  size_t dropped = lane.PushEvent(Named("oldest"));
  for (size_t i = 1; i < Lane::kMaxEvents; ++i) dropped += lane.PushEvent(Named("later"));
  EXPECT_EQ(dropped, 1);
  EXPECT_EQ(lane.Pop().event->name, "session_start");
  EXPECT_EQ(lane.Pop().call, 7);
  EXPECT_EQ(lane.Pop().event->name, "later");
}

TEST(Lane, ADroppedDeltaStaysInTheSnapshot) {
  Lane lane("session");
  lane.PushDelta("message_delta", "dropped ", true);
  EXPECT_EQ(lane.PushEvent(Named("large", Lane::kMaxBytes)), 1);
  lane.Pop();
  lane.PushDelta("message_delta", "kept", false);
  EXPECT_EQ(PopDelta(lane).snapshot(), "dropped kept");
}

TEST(Lane, AGreetingGoesFirstAndOnlyOnce) {
  Lane lane("session");
  lane.PushCall(7);
  lane.Greet(Named("session_start"));
  lane.Greet(Named("session_start"));
  EXPECT_EQ(lane.Pop().event->name, "session_start");
  EXPECT_EQ(lane.Pop().call, 7);
}

}  // namespace
}  // namespace tau
