#include "config/config.h"

#include "absl/strings/str_cat.h"
#include "base/json.h"
#include "config/host_section.h"
#include "config/nearest.h"
#include "config/providers_section.h"
#include "config/section.h"

namespace tau {
namespace {

// Calls read(root section), and returns the warnings.
template <typename Reader>
absl::StatusOr<std::vector<std::string>> ReadSettings(const std::string& path, Reader read) {
  TAU_ASSIGN_OR_RETURN(const YamlPtr yaml, ReadYaml(path));
  Findings findings{.file = path};
  Section root(*yaml, "", findings);
  read(root);
  TAU_RETURN_IF_ERROR(findings.error);
  return std::move(findings.warnings);
}

CompactionConfig ReadCompaction(Section section) {
  CompactionConfig config;
  section.Read("enabled", config.enabled);
  section.Read("threshold_ratio", config.threshold_ratio);
  // The default target gives way to a low threshold.
  if (config.target_ratio >= config.threshold_ratio)
    config.target_ratio = config.threshold_ratio / 2;
  section.Read("target_ratio", config.target_ratio);
  section.Read("model", config.model);
  if (config.threshold_ratio > 1) section.Reject("threshold_ratio", "must be between 0 and 1.");
  if (config.target_ratio >= config.threshold_ratio) {
    section.Reject("target_ratio", "must be below threshold_ratio.");
  }
  section.Finish();
  return config;
}

std::map<std::string, std::string> ReadPluginBlocks(const Section& plugins) {
  std::map<std::string, std::string> blocks;
  for (const YamlNode::Entry& plugin : plugins.entries()) {
    const Json block = YamlToJson(*plugin.value);
    blocks[plugin.key] = block.is_null() ? "{}" : DumpJson(block);
    // The block is the plugin's own, but these look meant for us.
    if (Member(block, "on_failure") == "block" || Member(block, "sandbox").is_object() ||
        block.contains("sha256")) {
      plugins.findings().Warn(
          plugin.line, absl::StrCat("plugins.", plugin.key, " is only passed to the plugin. For ",
                                    "taud to enforce on_failure, sandbox or sha256, put it under ",
                                    "host.plugins.<file name>."));
    }
  }
  return blocks;
}

// A key may itself hold dots, at any level.
const Json* FindByPath(const Json& value, const std::string& path) {
  if (!value.is_object()) return nullptr;
  if (const auto whole = value.find(path); whole != value.end()) return &*whole;
  for (const auto& [key, inner] : value.get_ref<const Json::object_t&>()) {
    if (!path.starts_with(key) || path[key.size()] != '.') continue;
    if (const Json* found = FindByPath(inner, path.substr(key.size() + 1))) return found;
  }
  return nullptr;
}

}  // namespace

std::optional<std::string> Config::PluginValue(const std::string& plugin,
                                               const std::string& key) const {
  const auto block = plugin_blocks.find(plugin);
  if (block == plugin_blocks.end()) return std::nullopt;
  if (key.empty()) return block->second;
  const Json json = ParseJson(block->second).value_or(Json());
  const Json* value = FindByPath(json, key);
  return value == nullptr ? std::nullopt : std::optional(DumpJson(*value));
}

absl::StatusOr<Config> LoadConfig(const std::string& config_dir, const Environment& environment) {
  Config config;
  const auto read_config = [&](Section& root) {
    config.models = ReadProviders(root);
    config.host = ReadHost(root.Child("host"), config_dir, environment);
    config.auto_compact = ReadCompaction(root.Child("auto_compact"));
    config.plugin_blocks = ReadPluginBlocks(root.Child("plugins"));
    // The rest of `ui`, like these keys, is the Go Tau's.
    Section ui = root.Child("ui");
    ui.Read("show_reasoning", config.show_reasoning);
    for (const YamlNode::Entry& entry : ui.entries()) {
      if (NearestName(entry.key, {"show_reasoning"}).empty()) ui.Ignore({entry.key});
    }
    ui.Finish();
    root.Ignore({"debug", "registry", "agents", "metrics", "updates", "model_modes", "skill_paths",
                 "disabled_skills"});
    root.Finish();
  };
  TAU_ASSIGN_OR_RETURN(config.warnings, ReadSettings(config_dir + "/config.yaml", read_config));
  TAU_RETURN_IF_ERROR(ReadSettings(config_dir + "/auth.yaml", [&](Section& root) {
                        ReadSavedKeys(root, config.models);
                      }).status());
  return config;
}

absl::StatusOr<ProjectConfig> LoadProjectConfig(const std::string& path) {
  ProjectConfig project;
  const auto read = [&](Section& root) {
    project.defaults = ReadModelChoice(root);
    for (const YamlNode::Entry* entry : root.Unread()) {
      root.findings().Warn(
          entry->line,
          absl::StrCat("`", entry->key, "` is ignored, since a project may set only ",
                       "default_provider and default_model. Other settings go in config.yaml."));
    }
  };
  TAU_ASSIGN_OR_RETURN(project.warnings, ReadSettings(path, read));
  return project;
}

}  // namespace tau
