#include "coordinator/toolset.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/sha256.h"
#include "coordinator/notices.h"

namespace tau {
namespace {

constexpr size_t kMaxNameLength = 64;
constexpr size_t kHashLength = 8;
constexpr char kNoArguments[] = R"({"type":"object","properties":{}})";

std::string OwnerOf(const api::Tool& tool, const Toolset::Entry& entry) {
  if (entry.builtin != nullptr) return "taud itself";
  const std::string& part = entry.extras.owner();
  return absl::StrCat("plugin ", tool.plugin(), part.empty() ? "" : absl::StrCat(" (", part, ")"));
}

}  // namespace

std::string LegalToolName(string_view name) {
  std::string legal(name);
  std::ranges::replace_if(legal, [](char c) { return !absl::ascii_isalnum(c) && c != '-'; }, '_');
  if (legal.size() <= kMaxNameLength) return legal;
  return absl::StrCat(legal.substr(0, kMaxNameLength - kHashLength - 1), "_",
                      Sha256Hex(name).substr(0, kHashLength));
}

Toolset::Toolset(const Dependencies& dependencies, Infos plugins) : plugins_(std::move(plugins)) {
  for (const BuiltinTool& builtin : dependencies.builtins) AddBuiltin(builtin);
  for (size_t i = 0; i < plugins_.size(); ++i) AddPluginTools(dependencies, i);
}

std::optional<size_t> Toolset::Find(const std::string& name_or_id) const {
  for (const auto* index : {&by_name_, &by_id_}) {
    if (const auto found = index->find(name_or_id); found != index->end()) return found->second;
  }
  return name_or_id == "bash" ? Find("shell") : std::nullopt;
}

void Toolset::AddBuiltin(const BuiltinTool& builtin) {
  api::Tool tool;
  tool.set_id(builtin.definition.name());
  tool.set_description(builtin.definition.description());
  tool.set_input_schema(builtin.definition.input_schema());
  Entry entry{.declared_name = tool.id(), .builtin = &builtin, .sequential = builtin.sequential};
  entry.extras.set_prompt_snippet(builtin.prompt_snippet);
  entry.extras.mutable_prompt_guidelines()->Add(builtin.prompt_guidelines.begin(),
                                                builtin.prompt_guidelines.end());
  Place(std::move(tool), std::move(entry), false);
}

void Toolset::AddPluginTools(const Dependencies& dependencies, size_t plugin_index) {
  const PluginInfo& plugin = *plugins_[plugin_index];
  std::unordered_map<std::string, wire::DescribeResponse::Tool> extras;
  for (const auto& tool : plugin.description.tools()) extras.emplace(tool.name(), tool);

  for (const wire::ToolDefinition& definition : plugin.tools) {
    const std::string& name = definition.name();
    api::Tool tool;
    tool.set_id(absl::StrCat("plugin:", plugin.name, ".", name));
    tool.set_plugin(plugin.name);
    tool.set_description(definition.description());
    const bool no_schema = absl::StripAsciiWhitespace(definition.input_schema()).empty();
    tool.set_input_schema(no_schema ? kNoArguments : definition.input_schema());
    Entry entry{.declared_name = name, .plugin_index = plugin_index, .extras = extras[name]};

    absl::Status usable = dependencies.check_schema(tool.input_schema());
    if (name.empty()) usable = absl::InvalidArgumentError("it has no name");
    if (by_id_.contains(tool.id())) usable = absl::AlreadyExistsError("it is declared twice");
    if (!usable.ok()) {
      notices_.push_back(Warning(absl::StrCat("The tool ", name, " of ", OwnerOf(tool, entry),
                                              " is withheld: ", usable.message())));
      continue;
    }
    if (!plugin.Has("agent")) {
      // The Go contract has no snippet, so the description's first line stands in.
      const std::string& text = definition.description();
      entry.extras.set_prompt_snippet(Abbreviate(text.substr(0, text.find('\n')), 120));
    }
    Place(std::move(tool), std::move(entry), plugin.may_replace_builtins);
  }
}

void Toolset::Place(api::Tool tool, Entry entry, bool may_replace_builtin) {
  size_t place = tools_.size();
  const auto taken = by_name_.find(entry.declared_name);
  if (may_replace_builtin && taken != by_name_.end() && entries_[taken->second].builtin) {
    place = taken->second;
    tool.set_name(entry.declared_name);
    entry.sequential = entries_[place].sequential;
  } else {
    tool.set_name(FreeName(tool, entry));
    tools_.emplace_back();
    entries_.emplace_back();
  }
  by_name_[tool.name()] = place;
  by_id_[tool.id()] = place;
  if (entry.builtin == nullptr) {
    by_id_.emplace(absl::StrCat("plugin:", tool.plugin(), ":", entry.declared_name), place);
  }
  tools_[place] = std::move(tool);
  entries_[place] = std::move(entry);
}

std::string Toolset::FreeName(const api::Tool& tool, const Entry& entry) {
  std::string wanted = LegalToolName(entry.declared_name);
  const auto holder = by_name_.find(wanted);
  if (holder == by_name_.end()) return wanted;

  const std::string qualified = absl::StrCat(tool.plugin(), "__", entry.declared_name);
  std::string name = LegalToolName(qualified);
  for (int n = 2; by_name_.contains(name); ++n)
    name = LegalToolName(absl::StrCat(qualified, "_", n));
  notices_.push_back(Warning(absl::StrCat("The tool name ", wanted, " belongs to ",
                                          OwnerOf(tools_[holder->second], entries_[holder->second]),
                                          ", so the model sees that of ", OwnerOf(tool, entry),
                                          " as ", name, ".")));
  return name;
}

std::shared_ptr<const Toolset> ToolsetCache::For(const PluginList& plugins,
                                                 std::shared_ptr<const Toolset> previous) {
  Toolset::Infos infos;
  infos.reserve(plugins.size());
  for (const auto& plugin : plugins) infos.push_back(plugin->info());
  if (previous && previous->plugins() == infos) return previous;

  const std::scoped_lock lock(mu_);
  if (!latest_ || latest_->plugins() != infos) {
    latest_ = std::make_shared<const Toolset>(dependencies_, std::move(infos));
  }
  return latest_;
}

}  // namespace tau
