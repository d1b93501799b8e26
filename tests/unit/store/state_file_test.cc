#include "store/state_file.h"

#include <gmock/gmock.h>

#include <filesystem>

#include "../support/scratch_dir.h"
#include "base/json.h"
#include "file_size_limit.h"

namespace tau {
namespace {

using testing::HasSubstr;

class StateFileTest : public testing::Test {
 protected:
  std::unique_ptr<StateFile> Open() { return StateFile::Open(dir / name).value(); }

  // The content of the file that the warning names.
  std::string SetAside(const StateFile& state) {
    for (const auto& file : std::filesystem::directory_iterator(dir.path())) {
      if (file.path().filename() == name) continue;
      EXPECT_THAT(state.warning(), HasSubstr(file.path().string()));
      return dir.Read(file.path().filename());
    }
    return "";
  }

  ScratchDir dir;
  std::string name = "plugin-state.json";
};

TEST_F(StateFileTest, ValuesComeBackByteForByteToTheirOwnPlugin) {
  const std::string value = std::string("{ \"é\":\r\n1 }") + '\0';
  ASSERT_TRUE(Open()->Set("a", "", value).ok());
  EXPECT_EQ(Open()->Get("a", ""), value);
  EXPECT_EQ(Open()->Get("b", ""), std::nullopt);
  EXPECT_EQ(Json::parse(dir.Read(name))["a"][""], value);
  EXPECT_EQ(dir.Mode(name), 0600);
}

TEST_F(StateFileTest, ReadsFilesAsEditorsAndGoWriteThem) {
  for (const char* text : {"", "\xEF\xBB\xBF\r\n", "null", R"({"a": null})"}) {
    dir.Write(name, text);
    EXPECT_EQ(Open()->warning(), "") << text;
  }
  dir.Write(name, "\xEF\xBB\xBF{\r\n\"a\": {\"k\": \"v\"}}\r\n");
  EXPECT_EQ(Open()->Get("a", "k"), "v");
  ASSERT_TRUE(Open()->Set("a", "k", "w").ok());
  EXPECT_EQ(dir.Mode(name), 0600);
}

TEST_F(StateFileTest, KeepsWhatAnotherProgramWroteMeanwhile) {
  const auto state = Open();
  ASSERT_TRUE(state->Set("a", "k", "1").ok());
  dir.Write(name, R"({"a": {"k": "1"}, "b": {"token": "theirs"}})");
  ASSERT_TRUE(state->Set("a", "k", "2").ok());
  EXPECT_EQ(Open()->Get("b", "token"), "theirs");
  dir.Write(name, R"({"a": {"k": "3"}})");
  EXPECT_EQ(state->Get("a", "k"), "3");
  std::filesystem::remove(dir / name);
  EXPECT_EQ(state->Get("a", "k"), std::nullopt);
}

TEST_F(StateFileTest, ADamagedFileIsSetAsideAndReported) {
  for (const char* text : {R"({"a": {"token": "secret)", "[]", R"({"a": {"k": 1}})"}) {
    dir.Write(name, text);
    const auto state = Open();
    EXPECT_THAT(state->warning(), testing::Not(HasSubstr("secret")));
    ASSERT_TRUE(state->Set("a", "k", "v").ok());
    EXPECT_EQ(SetAside(*state), text);
    std::filesystem::remove_all(dir.path());
    std::filesystem::create_directory(dir.path());
  }
}

TEST_F(StateFileTest, DamageWhileRunningLosesNeitherCopy) {
  const auto state = Open();
  ASSERT_TRUE(state->Set("a", "k", "v").ok());
  dir.Write(name, "{oops");
  EXPECT_EQ(state->Get("a", "k"), "v");
  ASSERT_TRUE(state->Set("a", "other", "w").ok());
  EXPECT_EQ(SetAside(*state), "{oops");
  EXPECT_EQ(Open()->Get("a", "k"), "v");
}

TEST_F(StateFileTest, ARefusedWriteKeepsTheOldValue) {
  const auto state = Open();
  ASSERT_TRUE(state->Set("a", "k", "old").ok());
  EXPECT_TRUE(
      absl::IsResourceExhausted(state->Set("a", "k", std::string(kMaxPluginStateBytes, 'x'))));
  {
    const FileSizeLimit limit(100'000);
    EXPECT_FALSE(state->Set("a", "k", std::string(200'000, 'x')).ok());
  }
  EXPECT_EQ(state->Get("a", "k"), "old");
  EXPECT_EQ(Open()->Get("a", "k"), "old");
}

}  // namespace
}  // namespace tau
