#include "model/selection.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "config/nearest.h"
#include "model/endpoint.h"

namespace tau {
namespace {

// Works out one choice from several that each override the one before.
class Selector {
 public:
  Selector(const ProvidersConfig& config, const Environment& environment)
      : config_(config), environment_(environment) {
    const ProviderConfig* first = First([&](const ProviderConfig& provider) {
      return provider.configured && IsAvailable(provider, environment);
    });
    // A configured provider that lacks its key is reported, not passed over for another vendor.
    if (first == nullptr) {
      first = First([&](const ProviderConfig& provider) {
        return provider.configured ? !provider.disabled : IsAvailable(provider, environment);
      });
    }
    choice_.provider = first == nullptr ? "echo" : first->name;
  }

  // `source` says where the wish comes from.
  void Override(ModelChoice wish, const std::string& source) {
    SplitProviderFromModel(wish);
    if (!wish.provider.empty()) {
      if (config_.Find(wish.provider) != config_.Find(choice_.provider)) choice_.model.clear();
      choice_.provider = wish.provider;
      source_ = source;
      named_ = true;
    } else if (const ProviderConfig* owner = OwnerOf(wish.model)) {
      choice_.provider = owner->name;
    }
    if (!wish.model.empty()) choice_.model = wish.model;
  }

  absl::StatusOr<Selection> Result() const {
    const ProviderConfig* provider = config_.Find(choice_.provider);
    if (provider == nullptr) {
      std::vector<std::string> names(config_.providers.size());
      std::ranges::transform(config_.providers, names.begin(), &ProviderConfig::name);
      return absl::InvalidArgumentError(absl::StrCat(
          "Unknown provider `", PrintableLine(Abbreviate(choice_.provider, 100)), "`", source_,
          DidYouMean(choice_.provider, names), " Choose one of ", absl::StrJoin(names, ", "),
          ", or add it under `providers` in config.yaml."));
    }
    const bool use_first = choice_.model.empty() && !provider->models.empty();
    return Selection{provider, use_first ? provider->models.front().id : choice_.model};
  }

 private:
  template <typename Predicate>
  const ProviderConfig* First(Predicate wanted) const {
    const auto found = std::ranges::find_if(config_.providers, wanted);
    return found == config_.providers.end() ? nullptr : &*found;
  }

  // Ids hold colons too: Ollama has a `mistral:latest`.
  void SplitProviderFromModel(ModelChoice& wish) const {
    const size_t colon = wish.model.find(':');
    if (colon == std::string::npos) return;
    const ProviderConfig* prefix = config_.Find(wish.model.substr(0, colon));
    if (prefix == nullptr || (!wish.provider.empty() && config_.Find(wish.provider) != prefix) ||
        First([&](const ProviderConfig& provider) { return provider.Lists(wish.model); })) {
      return;
    }
    wish = {prefix->name, wish.model.substr(colon + 1)};
  }

  // The provider to use for `model`, or null to stay with the present one.
  const ProviderConfig* OwnerOf(const std::string& model) const {
    const ProviderConfig* present = config_.Find(choice_.provider);
    if (model.empty() || present == nullptr || present->Lists(model)) return nullptr;
    const ProviderConfig* lister = First([&](const ProviderConfig& provider) {
      return provider.configured && !provider.disabled && provider.Lists(model);
    });
    if (lister != nullptr || named_ || present->configured) return lister;
    // Of several keys in the environment, `claude-` points to one and `gpt-` to another.
    const std::string family = absl::StrCat(model.substr(0, model.find('-')), "-");
    return First([&](const ProviderConfig& provider) {
      return IsAvailable(provider, environment_) && !provider.models.empty() &&
             provider.models.front().id.starts_with(family);
    });
  }

  const ProvidersConfig& config_;
  const Environment& environment_;
  ModelChoice choice_;
  std::string source_;
  bool named_ = false;
};

}  // namespace

absl::StatusOr<Selection> SelectModel(const ProvidersConfig& config, const ModelChoice& asked,
                                      const std::string& cwd, const Environment& environment) {
  const std::string project_file = cwd + "/.tau.yaml";
  ProjectConfig project;
  if (!cwd.empty()) {
    absl::StatusOr<ProjectConfig> loaded = LoadProjectConfig(project_file);
    // A broken file may have been meant to keep the project from the default provider.
    if (!loaded.ok() && asked.provider.empty()) return loaded.status();
    project = loaded.value_or(ProjectConfig{.warnings = {std::string(loaded.status().message())}});
  }
  Selector selector(config, environment);
  selector.Override(config.defaults, " in config.yaml");
  selector.Override(project.defaults, " in " + project_file);
  selector.Override(asked, "");
  TAU_ASSIGN_OR_RETURN(Selection selection, selector.Result());
  selection.notices = std::move(project.warnings);
  return selection;
}

bool IsAvailable(const ProviderConfig& provider, const Environment& environment) {
  return !provider.disabled && (provider.configured || provider.auth == ProviderAuth::kApiKey) &&
         FindKey(provider, environment).ok();
}

}  // namespace tau
