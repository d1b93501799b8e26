#include <gmock/gmock.h>

#include "broker/rate_limit.h"
#include "host/folder_watch.h"
#include "host/restart_policy.h"

namespace tau {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(RestartPolicy, BacksOffAndThenGivesUp) {
  RestartPolicy policy;
  for (const int delay : {100, 200, 400, 800, 1600}) {
    EXPECT_EQ(policy.AfterCrash(absl::Seconds(1)), absl::Milliseconds(delay));
  }
  EXPECT_EQ(policy.AfterCrash(absl::Seconds(1)), std::nullopt);
}

TEST(RestartPolicy, ForgivesAProcessThatLasted) {
  RestartPolicy policy;
  for (int crash = 0; crash < 100; ++crash) {
    EXPECT_EQ(policy.AfterCrash(RestartPolicy::kStableAfter), RestartPolicy::kFirstDelay);
  }
}

TEST(RateLimit, AdmitsABurstAndThenItsRate) {
  RateLimit limit(2, 10);
  const auto now = RateLimit::Clock::now();
  EXPECT_TRUE(limit.Admit(now) && limit.Admit(now));
  EXPECT_FALSE(limit.Admit(now));
  EXPECT_TRUE(limit.Admit(now + std::chrono::milliseconds(150)));
  EXPECT_FALSE(limit.Admit(now + std::chrono::milliseconds(150)));
}

TEST(FolderWatch, WaitsUntilAFileHasStoppedChanging) {
  const Plan plan = {{.file = "same", .stamp = "1"}, {.file = "built", .stamp = "1"}};
  FolderWatch watch;
  for (const char* stamp : {"2", "3", "3", "4", "4"}) {
    EXPECT_THAT(watch.Look({{"same", "1"}, {"built", stamp}}, plan), IsEmpty());
  }
  EXPECT_THAT(watch.Look({{"same", "1"}, {"built", "4"}}, plan), ElementsAre("built"));
}

TEST(FolderWatch, DoesNotKeepReloadingAMissingGuard) {
  FolderWatch watch;
  for (int look = 0; look < 5; ++look) EXPECT_THAT(watch.Look({}, {{.file = "guard"}}), IsEmpty());
}

}  // namespace
}  // namespace tau
