#include "config/host_section.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/paths.h"
#include "config/nearest.h"

namespace tau {
namespace {

struct PathResolver {
  std::string operator()(const std::string& path) const {
    std::string absolute =
        (std::filesystem::path(config_dir) / ExpandHome(path, environment)).lexically_normal();
    if (absolute.size() > 1 && absolute.ends_with('/')) absolute.pop_back();
    return absolute;
  }

  const std::string& config_dir;
  const Environment& environment;
};

// Reads `512MiB`, `2 GB` or `256m`. Every unit is a power of 1024.
uint64_t ReadMemoryLimit(Section& sandbox) {
  constexpr double kMebibyte = 1 << 20;
  std::string text;
  sandbox.Read("memory", text);
  if (text.empty()) return 0;
  const std::string lower = absl::AsciiStrToLower(text);
  string_view amount = lower;
  absl::ConsumeSuffix(&amount, "b");
  absl::ConsumeSuffix(&amount, "i");
  const double unit = absl::ConsumeSuffix(&amount, "g")   ? 1024 * kMebibyte
                      : absl::ConsumeSuffix(&amount, "m") ? kMebibyte
                      : absl::ConsumeSuffix(&amount, "k") ? 1024
                                                          : 1;
  if (double count = 0; absl::SimpleAtod(amount, &count)) {
    const double bytes = count * unit;
    if (bytes == 0 || (bytes >= kMebibyte && bytes < 0x1p60)) return static_cast<uint64_t>(bytes);
  }
  sandbox.Reject("memory", absl::StrCat("must be a size of at least 1MiB, such as 512MiB or 2GiB, ",
                                        "not `", text, "`."));
  return 0;
}

std::optional<SandboxConfig> ReadSandbox(Section& plugin, const PathResolver& resolve) {
  const YamlNode* node = plugin.Find("sandbox");
  if (node == nullptr) return std::nullopt;
  // An empty block, like `true`, grants nothing.
  SandboxConfig sandbox;
  if (node->kind == YamlNode::Kind::kScalar) {
    bool wanted = true;
    plugin.Read("sandbox", wanted);
    return wanted ? std::optional(sandbox) : std::nullopt;
  }
  Section section = plugin.Child("sandbox");
  section.Read("read", sandbox.read);
  section.Read("write", sandbox.write);
  section.Read("network", sandbox.network);
  section.Read("env", sandbox.env);
  sandbox.memory_bytes = ReadMemoryLimit(section);
  section.FinishStrictly();
  std::ranges::transform(sandbox.read, sandbox.read.begin(), resolve);
  std::ranges::transform(sandbox.write, sandbox.write.begin(), resolve);
  return sandbox;
}

std::string ReadPin(Section& plugin) {
  if (plugin.Find("sha256") == nullptr) return "";
  std::string hash;
  plugin.Read("sha256", hash);
  if (hash.size() != 64 || !std::ranges::all_of(hash, absl::ascii_isxdigit)) {
    plugin.Reject("sha256", "must be the 64 hex digits that sha256sum prints.");
  }
  return absl::AsciiStrToLower(hash);
}

void ReadTimeouts(Section& section, PluginSettings& settings) {
  section.Read("start_timeout", settings.start_timeout);
  section.Read("event_timeout", settings.event_timeout);
  section.Read("tool_timeout", settings.tool_timeout);
}

PluginSettings ReadPluginSettings(Section section, PluginSettings settings,
                                  const PathResolver& resolve) {
  section.Read("enabled", settings.enabled);
  if (section.Find("on_failure") != nullptr) {
    const std::string choice = section.Choice("on_failure", {"block", "skip"});
    if (choice.empty()) section.Reject("on_failure", "must be block or skip.");
    settings.block_on_failure = choice == "block";
  }
  settings.stop_first = section.Choice("reload", {"start_first", "stop_first"}) == "stop_first";
  settings.per_session = section.Choice("scope", {"daemon", "session"}) == "session";
  section.Read("private_copy", settings.private_copy);
  settings.sha256 = ReadPin(section);
  settings.sandbox = ReadSandbox(section, resolve);
  const absl::Duration inherited = std::exchange(settings.tool_timeout, absl::ZeroDuration());
  ReadTimeouts(section, settings);
  settings.own_tool_timeout = settings.tool_timeout != absl::ZeroDuration();
  if (!settings.own_tool_timeout) settings.tool_timeout = inherited;
  section.FinishStrictly({"reload", "scope", "start_timeout", "event_timeout", "tool_timeout"});
  return settings;
}

// Under a misspelled file name, restrictions would apply to nothing.
void WarnOfAbsentFiles(const Section& plugins, const HostConfig& host) {
  std::vector<std::string> files;
  std::error_code error;
  for (std::filesystem::directory_iterator file(host.plugins_dir, error), end;
       !error && file != end; file.increment(error)) {
    files.push_back(file->path().filename());
  }
  for (const YamlNode::Entry& entry : plugins.entries()) {
    const PluginSettings& settings = host.For(entry.key);
    const bool restricted = settings.sandbox || !settings.sha256.empty() || !settings.enabled;
    if (!restricted || entry.key == "python" || std::ranges::count(files, entry.key) > 0) continue;
    plugins.findings().Warn(
        entry.line, absl::StrCat("host.plugins.", entry.key, " restricts nothing: no file in ",
                                 host.plugins_dir, " has that name", DidYouMean(entry.key, files)));
  }
}

}  // namespace

HostConfig ReadHost(Section host, const std::string& config_dir, const Environment& environment) {
  const PathResolver resolve{config_dir, environment};
  HostConfig config{.plugins_dir = "plugins"};
  host.Read("plugins_dir", config.plugins_dir);
  config.plugins_dir = resolve(config.plugins_dir);
  host.Read("python", config.python);
  if (config.python.find('/') != std::string::npos) config.python = resolve(config.python);
  host.Read("watch", config.watch);
  host.Read("max_views_per_plugin", config.max_views_per_plugin);
  host.Read("max_steps", config.max_steps);
  host.Read("trace_redacted_text", config.trace_redacted_text);
  host.Read("session_linger", config.session_linger);
  host.Read("health_interval", config.health_interval);
  ReadTimeouts(host, config.defaults);
  const Section plugins = host.Child("plugins");
  for (const YamlNode::Entry& entry : plugins.entries()) {
    if (entry.key == "sandbox") {
      plugins.findings().Fail(entry.line, "`sandbox` must be indented under a plugin's file name.");
    }
    config.plugins[entry.key] =
        ReadPluginSettings(host.Child("plugins", entry), config.defaults, resolve);
  }
  WarnOfAbsentFiles(plugins, config);
  host.Finish();
  return config;
}

}  // namespace tau
