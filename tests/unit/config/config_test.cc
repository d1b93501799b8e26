#include <regex>

#include "base/files.h"
#include "config_folder.h"

namespace tau {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using ConfigTest = ConfigFolderTest;

// The settings are on line 4.
std::string ForPlugin(const std::string& settings) {
  return "host:\n  plugins:\n    tau-plugin-p:\n      " + settings + "\n";
}

TEST_F(ConfigTest, TheExampleLoadsWithNoWarningAndShowsTheDefaults) {
  const Config config = Load(*ReadFile(TAU_EXAMPLE_CONFIG, 1 << 20));
  const Config defaults = Load("");
  EXPECT_THAT(config.warnings, IsEmpty());
  EXPECT_EQ(config.models.Find("gateway")->api_key_env, "GATEWAY_KEY");
  const auto shown = [](const HostConfig& host) {
    return std::tuple(host.plugins_dir, host.watch, host.max_views_per_plugin, host.max_steps,
                      host.session_linger, host.health_interval, host.trace_redacted_text,
                      host.defaults.start_timeout, host.defaults.event_timeout,
                      host.defaults.tool_timeout);
  };
  EXPECT_TRUE(shown(config.host) == shown(defaults.host));
}

TEST_F(ConfigTest, TheExamplesCommentedSettingsLoadToo) {
  dir.Write("plugins/tau-plugin-notes", "");
  const std::regex commented(R"(\n  # ( *[a-z_-]+:))");
  const Config config =
      Load(std::regex_replace(*ReadFile(TAU_EXAMPLE_CONFIG, 1 << 20), commented, "\n  $1"));
  EXPECT_THAT(config.warnings, IsEmpty());
  EXPECT_EQ(config.host.python, "/home/ada/venvs/tau/bin/python");
  EXPECT_EQ(config.host.For("tau-plugin-guard").block_on_failure, true);
  const PluginSettings& notes = config.host.For("tau-plugin-notes");
  EXPECT_TRUE(notes.per_session && notes.stop_first);
  ASSERT_TRUE(notes.sandbox);
  EXPECT_THAT(notes.sandbox->read, ElementsAre("/home/ada/Documents"));
  EXPECT_THAT(notes.sandbox->env, ElementsAre("NOTES_TOKEN"));
  EXPECT_EQ(notes.sandbox->memory_bytes, 512U << 20);
}

TEST_F(ConfigTest, APluginStartsFromTheHostsTimeouts) {
  const Config config = Load(ForPlugin("tool_timeout: 1h30m") + "  event_timeout: 500ms\n");
  EXPECT_EQ(config.host.For("tau-plugin-p").tool_timeout, absl::Minutes(90));
  EXPECT_EQ(config.host.For("tau-plugin-p").event_timeout, absl::Milliseconds(500));
  EXPECT_EQ(config.host.For("other").event_timeout, absl::Milliseconds(500));
  EXPECT_EQ(config.host.For("other").block_on_failure, std::nullopt);
}

TEST_F(ConfigTest, ZeroAndEmptyMeanTheDefault) {
  const Config config = Load(R"(
auto_compact: {threshold_ratio: 0, target_ratio: 0.0, model: ""}
host: {event_timeout: 0s, tool_timeout: 0, start_timeout: "", max_steps: 0, plugins_dir: ""}
)");
  EXPECT_EQ(config.auto_compact.threshold_ratio, 0.75);
  EXPECT_EQ(config.auto_compact.target_ratio, 0.35);
  EXPECT_EQ(config.host.defaults.event_timeout, absl::Seconds(10));
  EXPECT_EQ(config.host.defaults.tool_timeout, absl::Seconds(30));
  EXPECT_EQ(config.host.defaults.start_timeout, absl::Seconds(60));
  EXPECT_EQ(config.host.max_steps, 200);
  EXPECT_EQ(config.host.plugins_dir, dir / "plugins");
}

TEST_F(ConfigTest, TheGoTausOwnKeysAreHarmless) {
  const Config config = Load(R"(
debug: true
registry: {url: x}
agents: {default_max_depth: 0}
metrics: {dir: ""}
updates: {mode: warn}
model_modes: {}
skill_paths: [a]
disabled_skills: [b]
ui: {showReasoning: true, tool_calls_default_collapsed: true}
)");
  EXPECT_THAT(config.warnings, IsEmpty());
  EXPECT_TRUE(config.show_reasoning);
}

TEST_F(ConfigTest, AnUnknownKeyWarnsWithTheNearestOne) {
  EXPECT_THAT(Load("defualt_model: m\nhost:\n  tool_timout: 1s\n  zebra: 1\n").warnings,
              ElementsAre(AtLine(3, "`host.tool_timout`; did you mean `tool_timeout`?"),
                          AtLine(4, "unknown key `host.zebra`."),
                          AtLine(1, "did you mean `default_model`?")));
}

TEST_F(ConfigTest, ASlipInAPluginsTimeoutOnlyWarns) {
  EXPECT_THAT(Load(ForPlugin("tool_timout: 1s")).warnings, ElementsAre(AtLine(4, "tool_timeout")));
}

TEST_F(ConfigTest, AWrongValueNamesItsKeyAndLine) {
  EXPECT_THAT(ErrorOf("host:\n  tool_timeout: 30\n"), AtLine(2, "host.tool_timeout must be a dur"));
  EXPECT_THAT(ErrorOf("host:\n  tool_timeout: -1s\n"), AtLine(2, "duration"));
  EXPECT_THAT(ErrorOf("host:\n  max_steps: many\n"), AtLine(2, "not `many`"));
  EXPECT_THAT(ErrorOf("host:\n  max_steps: 1e12\n"), AtLine(2, "whole number"));
  EXPECT_THAT(ErrorOf("host:\n  watch: [true]\n"), AtLine(2, "one value"));
  EXPECT_THAT(ErrorOf("\nhost: fast\n"), AtLine(2, "host must be a block"));
  EXPECT_THAT(ErrorOf("auto_compact:\n  threshold_ratio: 75\n"), AtLine(2, "between 0 and 1"));
  EXPECT_THAT(ErrorOf("auto_compact:\n  target_ratio: 0.9\n"), AtLine(2, "below threshold_ratio"));
}

TEST_F(ConfigTest, ASlipInARestrictionIsAnError) {
  for (const char* settings : {
           "on_falure: block",
           "on_fail: block",
           "failure: block",
           "on_failure: blok",
           "on_failure: true",
           "on_failure:",
           "sandbx: {}",
           "sandboxed: true",
           "sandbox: {netwrok: false}",
           "sandbox: {memroy: 1GiB}",
           "sandbox: {memory: 512}",
           "sandbox: {network: none}",
           "sandbox: {read: [~]}",
           "sandbox: [/tmp]",
           "sandbox: strict",
           "sha265: abc",
           "sha: abc",
           "sha256: abc",
           "sha256:",
           "enabled: nope",
           "enabeld: false",
           "enable: false",
           "disabled: true",
           "network: false",
           "on_error: block",
       }) {
    EXPECT_THAT(ErrorOf(ForPlugin(settings)), AtLine(4, "")) << settings;
  }
}

TEST_F(ConfigTest, ARestrictionInTheWrongPlaceIsReported) {
  EXPECT_THAT(ErrorOf("host:\n  on_failure: block\n"), AtLine(2, "host.plugins.<file name>"));
  EXPECT_THAT(ErrorOf("hots:\n  plugins: {p: {sandbox: {}}}\n"), AtLine(1, "did you mean `host`?"));
  EXPECT_THAT(ErrorOf("host:\n  plugin: {p: {on_failure: block}}\n"), AtLine(2, "`plugins`?"));
  EXPECT_THAT(ErrorOf("host:\n  plugins:\n    p:\n    sandbox:\n"), AtLine(4, "indent"));
  EXPECT_THAT(Load("plugins:\n  p: {on_failure: block}\n").warnings,
              ElementsAre(AtLine(2, "only passed to the plugin")));
  dir.Write("plugins/tau-plugin-q", "");
  EXPECT_THAT(Load(ForPlugin("sandbox: true")).warnings,
              ElementsAre(AtLine(3, "did you mean `tau-plugin-q`?")));
}

TEST_F(ConfigTest, AnEmptySandboxGrantsNothing) {
  for (const char* settings : {"sandbox:", "sandbox: {}", "sandbox: true"}) {
    const auto sandbox = Load(ForPlugin(settings)).host.For("tau-plugin-p").sandbox;
    ASSERT_TRUE(sandbox) << settings;
    EXPECT_TRUE(sandbox->read.empty() && sandbox->write.empty() && !sandbox->network);
  }
  EXPECT_FALSE(Load(ForPlugin("sandbox: false")).host.For("tau-plugin-p").sandbox);
}

TEST_F(ConfigTest, APinIsReadInAnyCaseEvenWhenItLooksLikeANumber) {
  const auto pin = [&](const std::string& hash) {
    return Load(ForPlugin("SHA256: " + hash)).host.For("tau-plugin-p").sha256;
  };
  EXPECT_EQ(pin(std::string(64, 'A')), std::string(64, 'a'));
  EXPECT_EQ(pin(std::string(64, '0')), std::string(64, '0'));
}

TEST_F(ConfigTest, WarningsAreBounded) {
  std::string yaml;
  for (int i = 0; i < 500; ++i) yaml += "key" + std::to_string(i) + ": 1\n";
  const Config config = Load(yaml);
  ASSERT_EQ(config.warnings.size(), 51U);
  EXPECT_THAT(config.warnings.back(), HasSubstr("further warnings"));
}

}  // namespace
}  // namespace tau
