#include "process/child.h"

#include <fcntl.h>
#include <gmock/gmock.h>

#include <csignal>
#include <future>
#include <thread>

#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "process/event_loop.h"

namespace tau {
namespace {

using testing::HasSubstr;

bool Alive(pid_t pid) { return kill(pid, 0) == 0; }

bool Ends(pid_t pid) {
  for (int i = 0; i < 3000 && Alive(pid); ++i) absl::SleepFor(absl::Milliseconds(10));
  return !Alive(pid);
}

class ChildTest : public testing::Test {
 protected:
  ChildOptions Shell(const std::string& script) {
    return {.executable = "/bin/sh",
            .arguments = {"sh", "-c", script},
            .cwd = "/",
            .environment = Environment::OfThisProcess(),
            .on_stdout =
                [this](string_view text) {
                  if (output.empty()) first_output.set_value(std::string(text));
                  output.append(text.data(), text.size());
                },
            .on_exit = [this](ChildExit how) { exit.set_value(how); }};
  }

  ChildExit RunToEnd(ChildOptions options) {
    child = Child::Start(loop, std::move(options)).value();
    return exit.get_future().get();
  }

  pid_t PrintedPid() {
    pid_t pid = 0;
    EXPECT_TRUE(absl::SimpleAtoi(first_output.get_future().get(), &pid));
    return pid;
  }

  std::string output;
  std::promise<std::string> first_output;
  std::promise<ChildExit> exit;
  EventLoop loop;
  std::unique_ptr<Child> child;
};

TEST_F(ChildTest, ReportsAllOutputBeforeTheExit) {
  EXPECT_EQ(RunToEnd(Shell("head -c 300000 /dev/zero; echo end >&2; exit 3")).code, 3);
  EXPECT_EQ(output.size(), 300004);
}

TEST_F(ChildTest, SaysWhyAProgramCannotRun) {
  ChildOptions options = Shell("");
  options.executable = "/no/such/program";
  EXPECT_THAT(std::string(Child::Start(loop, options).status().message()),
              HasSubstr("cannot run /no/such/program: No such file"));
  options.cwd = "/no/such/folder";
  EXPECT_THAT(std::string(Child::Start(loop, options).status().message()),
              HasSubstr("cannot enter the directory /no/such/folder"));
}

TEST_F(ChildTest, InheritsOnlyTheStandardDescriptors) {
  const UniqueFd stray(open("/dev/null", O_RDONLY));
  RunToEnd(Shell("ls /proc/$$/fd"));
  EXPECT_EQ(output, "0\n1\n2\n");
}

TEST_F(ChildTest, KillReachesADescendantThatLeftTheSession) {
  child =
      Child::Start(loop, Shell("(setsid sh -c 'echo $$; exec sleep 600' &); sleep 600")).value();
  const pid_t runaway = PrintedPid();
  EXPECT_TRUE(child->Contains(runaway));
  EXPECT_FALSE(child->Contains(getpid()));
  child->Kill();
  EXPECT_EQ(exit.get_future().get().signal, SIGKILL);
  EXPECT_FALSE(Alive(runaway));
}

TEST_F(ChildTest, DescendantsEndWithTheChild) {
  RunToEnd(Shell("sleep 600 & echo $!"));
  EXPECT_FALSE(Alive(PrintedPid()));
}

TEST_F(ChildTest, SparedDescendantsRunUntilTheLoopEnds) {
  ChildOptions options = Shell("sleep 600 & echo $!");
  options.spare_descendants = true;
  auto own_loop = std::make_unique<EventLoop>();
  child = Child::Start(*own_loop, options).value();
  exit.get_future().wait();
  child.reset();
  const pid_t spared = PrintedPid();
  EXPECT_TRUE(Alive(spared));
  own_loop.reset();
  EXPECT_TRUE(Ends(spared));
}

TEST_F(ChildTest, OutlivesTheThreadThatStartedIt) {
  std::thread([&] { child = Child::Start(loop, Shell("sleep 0.2; echo alive")).value(); }).join();
  EXPECT_EQ(exit.get_future().get().signal, 0);
  EXPECT_EQ(output, "alive\n");
}

TEST_F(ChildTest, AConfinedChildReadsOnlyWhatItWasGranted) {
  ChildOptions options = Shell("head -c 4 /etc/passwd; head -c 4 /etc/group");
  options.confinement = {.read = {"/usr", "/bin", "/lib", "/lib64", "/etc/passwd"}};
  options.environment.Set("LC_ALL", "C");
  RunToEnd(options);
  EXPECT_THAT(output, testing::AllOf(testing::StartsWith("root"), HasSubstr("Permission denied")));
}

}  // namespace
}  // namespace tau
