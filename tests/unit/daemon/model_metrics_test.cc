#include "daemon/model_metrics.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

namespace tau {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(ModelMetrics, CountsModelsBeyondTheFirstThousandTogether) {
  ModelMetrics metrics;
  const auto count = [&](int model) {
    api::Message reply;
    reply.set_provider("p");
    reply.set_model(std::to_string(model));
    metrics.Count(reply);
  };
  for (int model = 1; model <= 1003; ++model) count(model);
  count(1000);

  const std::string text = metrics.Text();
  EXPECT_THAT(text, HasSubstr("tau_model_replies_total{provider=\"p\",model=\"1000\"} 2\n"));
  EXPECT_THAT(text, HasSubstr("tau_model_replies_total{provider=\"p\",model=\"other\"} 3\n"));
  EXPECT_THAT(text, Not(HasSubstr("model=\"1001\"")));
}

}  // namespace
}  // namespace tau
