#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "config_folder.h"

namespace tau {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using YamlTest = ConfigFolderTest;

TEST_F(YamlTest, AFileLoadsTheSameHoweverItWasSaved) {
  const std::string clean = "default_model: m\nhost:\n  max_steps: 7\n  watch: true\n";
  std::string utf16 = "\xFF\xFE";
  for (const char c : clean) utf16 += {c, '\0'};
  for (const std::string& text : {
           clean,
           "\xEF\xBB\xBF" + clean,
           absl::StrReplaceAll(clean, {{"\n", "\r\n"}}),
           absl::StrReplaceAll(clean, {{"\n", "  # caf\xE9\n\n"}}),
           absl::StrReplaceAll(clean, {{"7", "\"7\""}, {"true", "'Yes'"}}),
           absl::StrReplaceAll(clean, {{"max_steps", "maxSteps"}, {"watch", "WATCH"}}),
           "---\n" + clean + "---\n",
           "# first\r" + absl::StrReplaceAll(clean, {{"\n", "\r"}}),
           clean + "providers:\nplugins:\nui: {}\nauto_compact: []",
           std::string("{default_model: m, host: {max_steps: 7, watch: on}}"),
           utf16,
       }) {
    SCOPED_TRACE(text);
    const Config config = Load(text);
    EXPECT_EQ(config.models.defaults.model, "m");
    EXPECT_EQ(config.host.max_steps, 7);
    EXPECT_TRUE(config.host.watch);
    EXPECT_THAT(config.warnings, IsEmpty());
  }
}

TEST_F(YamlTest, AFileWithNoSettingsGivesTheDefaults) {
  EXPECT_TRUE(LoadConfig(dir.path(), environment).ok());
  for (const char* text : {"", "\xEF\xBB\xBF", "# only\r\n# comments\r\n", "---\n", "host:\n"}) {
    EXPECT_EQ(Load(text).host.plugins_dir, dir / "plugins") << text;
  }
}

TEST_F(YamlTest, OwnKeysWinOverMergedOnesAndEarlierMergesOverLater) {
  const Config config = Load(R"(
strict: &strict {on_failure: block, tool_timeout: 1s, event_timeout: 1s}
slow: &slow {event_timeout: 9s, start_timeout: 9s}
host:
  plugins:
    a:
      <<: [*strict, *slow]
      toolTimeout: 5s
    b: *strict
)");
  const PluginSettings& a = config.host.For("a");
  EXPECT_EQ(a.block_on_failure, true);
  EXPECT_EQ(a.tool_timeout, absl::Seconds(5));
  EXPECT_EQ(a.event_timeout, absl::Seconds(1));
  EXPECT_EQ(a.start_timeout, absl::Seconds(9));
  EXPECT_EQ(config.host.For("b").tool_timeout, absl::Seconds(1));
  EXPECT_THAT(config.warnings, IsEmpty());
}

TEST_F(YamlTest, BadSyntaxNamesItsLine) {
  EXPECT_THAT(ErrorOf("host:\n  watch: true\n   max_steps: 3\n"), AtLine(3, ""));
  EXPECT_THAT(ErrorOf("ui: {}\nhost: *nowhere\n"), AtLine(2, "anchor"));
  EXPECT_THAT(ErrorOf("host: {}\nui: {}\nhost: {}\n"), AtLine(3, "`host` appears twice"));
  EXPECT_THAT(ErrorOf("host:\n  max_steps: 1\n  maxSteps: 2\n"), AtLine(3, "repeats"));
  EXPECT_THAT(ErrorOf("just words\n"), AtLine(1, "must be a block"));
  EXPECT_THAT(ErrorOf("host:\n\twatch: true\n"), AtLine(2, "tab"));
}

TEST_F(YamlTest, NoPartOfTheFileIsDroppedInSilence) {
  EXPECT_THAT(ErrorOf("ui: {}\ndefault_model: \"m\nhost: {}\n"), AtLine(2, "never closed"));
  EXPECT_THAT(ErrorOf("ui: {}\n---\nhost: {}\n"), AtLine(3, "first YAML document"));
  EXPECT_THAT(ErrorOf("  ui: {}\nhost: {}\n"), AtLine(2, "indentation"));
}

TEST_F(YamlTest, SizeDepthAndAliasesAreLimited) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 30; ++i) {
    const std::string inner = absl::StrCat("*a", i - 1, ", ");
    absl::StrAppend(&bomb, "a", i, ": &a", i, " [", inner, inner, inner, inner, "x]\n");
  }
  EXPECT_THAT(ErrorOf(bomb), HasSubstr("aliases written out"));
  EXPECT_THAT(ErrorOf("plugins: &loop {a: *loop}\n"), AtLine(1, "inside the block"));
  EXPECT_THAT(ErrorOf("a: " + std::string(5000, '[') + std::string(5000, ']')),
              AtLine(1, "deeper than 64"));
  EXPECT_THAT(ErrorOf(std::string(2 << 20, '#')), HasSubstr("over the limit"));
}

TEST_F(YamlTest, PluginValuesKeepTheirTypes) {
  const Config config = Load(R"(
plugins:
  p:
    text: hello
    quoted: "3"
    version: 1.2.3
    country: no
    numbers: [3, -4, 0.5, 1e3, 0x10, 0644, 1_000, 9007199254740993]
    flags: [true, False, ~]
    block: |
      line
  empty:
)");
  EXPECT_EQ(config.PluginValue("p", "text"), R"("hello")");
  EXPECT_EQ(config.PluginValue("p", "quoted"), R"("3")");
  EXPECT_EQ(config.PluginValue("p", "version"), R"("1.2.3")");
  EXPECT_EQ(config.PluginValue("p", "country"), R"("no")");
  EXPECT_EQ(config.PluginValue("p", "numbers"), "[3,-4,0.5,1000.0,16,420,1000,9007199254740993]");
  EXPECT_EQ(config.PluginValue("p", "flags"), "[true,false,null]");
  EXPECT_EQ(config.PluginValue("p", "block"), R"("line\n")");
  EXPECT_EQ(config.PluginValue("empty", ""), "{}");
}

TEST_F(YamlTest, APluginKeyIsTriedWholeAndThenAsAPath) {
  const Config config = Load("plugins: {p: {a.b: whole, a: {b: path, c.d: 1, e: {f: 2}}}}");
  EXPECT_EQ(config.PluginValue("p", "a.b"), R"("whole")");
  EXPECT_EQ(config.PluginValue("p", "a.c.d"), "1");
  EXPECT_EQ(config.PluginValue("p", "a.e.f"), "2");
  EXPECT_EQ(config.PluginValue("p", "a.e.f.g"), std::nullopt);
  EXPECT_EQ(config.PluginValue("other", ""), std::nullopt);
}

}  // namespace
}  // namespace tau
