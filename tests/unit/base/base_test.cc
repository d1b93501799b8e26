#include <gmock/gmock.h>

#include <atomic>
#include <latch>

#include "base/duration.h"
#include "base/json.h"
#include "base/text.h"
#include "base/workers.h"

namespace tau {
namespace {

TEST(Text, RepairsOnlyWhatIsNotUtf8) {
  EXPECT_EQ(ValidUtf8("grüß 世界"), "grüß 世界");
  EXPECT_EQ(ValidUtf8("a\xff"
                      "b\xe4\xb8"),
            "a\uFFFDb\uFFFD\uFFFD");
  EXPECT_EQ(ValidUtf8("\xed\xa0\x80"), "\uFFFD\uFFFD\uFFFD");  // A surrogate, which Go refuses.
}

TEST(Text, APrefixSplitsNoCharacter) {
  EXPECT_EQ(Utf8Prefix("a世界", 3), "a");
  EXPECT_EQ(Utf8Prefix("a世界", 4), "a世");
  EXPECT_EQ(Abbreviate("a世界", 6), "a世…");
}

TEST(Text, PrintableTextCannotSteerATerminal) {
  EXPECT_EQ(Printable("\x1b[31mred\x1b[0m\r\n\tnext"), "red\n\tnext");
  EXPECT_EQ(Printable("\x1b]0;title\a\r\xc2\x9b"), "␛]0;title␇␍\uFFFD");
  EXPECT_EQ(PrintableLine("one\ntwo"), "one two");
}

TEST(Text, FoldsCaseAsGoDoesForJsonKeys) {
  EXPECT_EQ(FoldCase("Tas\u212A"), FoldCase("ta\u017Fk"));
}

TEST(Duration, PrintsAndReadsAsGoDoes) {
  for (const char* text : {"0s", "1ns", "250µs", "1.5ms", "1.5s", "2m0s", "1m30.25s", "1h0m0s"}) {
    const auto duration = ParseGoDuration(text);
    ASSERT_TRUE(duration) << text;
    EXPECT_EQ(FormatGoDuration(*duration), text);
  }
  for (const char* text : {"", "5", "inf", "1d", "9999999h"})
    EXPECT_FALSE(ParseGoDuration(text)) << text;
}

TEST(Json, RefusesDeepNestingAndIgnoresBracketsInStrings) {
  const auto nested = [](int depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_TRUE(ParseJson(nested(kMaxJsonDepth)).ok());
  EXPECT_FALSE(ParseJson(nested(kMaxJsonDepth + 1)).ok());
  EXPECT_TRUE(ParseJson("\"\\\"" + std::string(1000, '[') + "\"").ok());
}

TEST(Workers, RunsEveryTaskAtOnceAndWaitsForThoseThatTasksStart) {
  std::atomic<int> finished = 0;
  {
    Workers workers;
    std::latch all_running(20);
    workers.RunAll(20, [&](size_t) {
      all_running.arrive_and_wait();
      workers.Run([&] { ++finished; });
    });
  }
  EXPECT_EQ(finished, 20);
}

}  // namespace
}  // namespace tau
