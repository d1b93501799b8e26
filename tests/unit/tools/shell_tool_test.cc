#include <csignal>

#include "absl/time/clock.h"
#include "process/event_loop.h"
#include "tool_test.h"
#include "tools/output_tail.h"

namespace tau {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

class ShellTest : public ToolTest {
 protected:
  static bool EventuallyGone(pid_t pid) {
    const absl::Time deadline = absl::Now() + absl::Seconds(30);
    while (kill(pid, 0) == 0 && absl::Now() < deadline) absl::SleepFor(absl::Milliseconds(10));
    return kill(pid, 0) != 0;
  }

  EventLoop loop;
  BuiltinTool shell = ShellTool(loop);
};

TEST_F(ShellTest, RunsInTheSessionsDirectoryAndEnvironment) {
  dir.Write("f", "file ");
  workplace.environment.Set("WORD", "variable");
  EXPECT_EQ(Succeeds(shell, {{"command", "cat f; cat; echo $WORD >&2"}}), "file variable\n");
  EXPECT_EQ(Succeeds(shell, {{"command", "true"}, {"timeout", 1e300}}), "(no output)");
}

TEST_F(ShellTest, AFailureIsAnErrorWithItsOutputAndStatus) {
  const auto result = Call(shell, {{"command", "printf oops; exit 3"}});
  EXPECT_TRUE(result.is_error());
  EXPECT_EQ(result.content(), "oops\n[exit status 3]");
  EXPECT_EQ(Json::parse(result.details_json())["exit_code"], 3);
}

TEST_F(ShellTest, KeepsTheEndOfLongOutput) {
  for (const char* flood : {"seq 5000", "head -c 5000000 /dev/zero | tr '\\0' '\\377'"}) {
    const std::string text = Succeeds(shell, {{"command", std::string(flood) + "; echo end"}});
    EXPECT_THAT(text, StartsWith("[Truncated"));
    EXPECT_THAT(text, EndsWith("end\n"));
  }
}

TEST_F(ShellTest, StreamsOutputAndACancelEndsDescendants) {
  pid_t descendant = 0;
  on_output = [&](string_view text) {
    descendant = std::stoi(std::string(text));
    stop.request_stop();
  };
  EXPECT_THAT(Fails(shell, {{"command", "sleep 600 & echo $!; wait"}}), EndsWith("[cancelled]"));
  EXPECT_TRUE(EventuallyGone(descendant));
}

TEST_F(ShellTest, ATimeoutEndsACommandThatKeepsPrinting) {
  const auto result = Call(shell, {{"command", "trap '' TERM; yes"}, {"timeout", 0.2}});
  EXPECT_THAT(result.content(), HasSubstr("[timed out after 200ms"));
  EXPECT_EQ(Json::parse(result.details_json())["timed_out"], true);
}

TEST_F(ShellTest, ABackgroundJobDoesNotHoldTheCallAndRunsOn) {
  Succeeds(shell, {{"command", "mkfifo go done; (read < go; echo late; echo alive > done) &"}});
  EXPECT_EQ(Succeeds(shell, {{"command", "echo > go; cat done"}, {"timeout", 30}}), "alive\n");
}

TEST_F(ShellTest, SaysWhyACommandCannotStart) {
  EXPECT_THAT(Fails(shell, {{"command", std::string("true\0 x", 7)}}), HasSubstr("NUL"));
  EXPECT_THAT(Fails(shell, {{"command", std::string(200'000, ' ')}}), HasSubstr("128 KiB"));
  workplace.cwd = dir / "gone";
  EXPECT_THAT(Fails(shell, {{"command", "true"}}), HasSubstr("gone"));
}

TEST_F(ShellTest, NoBuiltinAcceptsASecondSpelling) {
  for (const BuiltinTool& tool : BuiltinTools(loop)) {
    EXPECT_THAT(CheckArguments(tool.definition.input_schema(), R"({"Path": "f"})").ToString(),
                HasSubstr("unknown property 'Path'"));
  }
}

TEST(OutputTailTest, NewsNeverSplitsACharacter) {
  const std::string text = "aé€😀z";
  OutputTail tail;
  std::string seen;
  for (const char byte : text) {
    tail.Append({&byte, 1});
    seen += tail.TakeNews();
    EXPECT_FALSE(tail.has_news());
  }
  EXPECT_EQ(seen, text);
}

}  // namespace
}  // namespace tau
