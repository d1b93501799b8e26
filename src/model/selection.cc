#include "model/selection.h"

#include <algorithm>
#include <map>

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
    provider_ = first == nullptr ? "echo" : first->name;
  }

  // `source` says where the wish comes from.
  void Override(ModelChoice wish, const std::string& source) {
    SplitProviderFromModel(wish);
    if (!wish.provider.empty()) {
      provider_ = wish.provider;
      source_ = source;
      named_ = true;
    } else if (const ProviderConfig* owner = OwnerOf(wish.model)) {
      provider_ = owner->name;
    }
    if (!wish.model.empty()) models_[config_.Find(provider_)] = wish.model;
  }

  absl::StatusOr<Selection> Result() const {
    const ProviderConfig* provider = config_.Find(provider_);
    if (provider == nullptr) {
      std::vector<std::string> names(config_.providers.size());
      std::ranges::transform(config_.providers, names.begin(), &ProviderConfig::name);
      return absl::InvalidArgumentError(absl::StrCat(
          "Unknown provider `", PrintableLine(Abbreviate(provider_, 100)), "`", source_,
          DidYouMean(provider_, names), " Choose one of ", absl::StrJoin(names, ", "),
          ", or add it under `providers` in config.yaml."));
    }
    if (models_.contains(provider)) return Selection{provider, models_.at(provider)};
    return Selection{provider, provider->models.empty() ? "" : provider->models.front().id};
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
    const ProviderConfig* present = config_.Find(provider_);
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
  std::string provider_;
  // A wish for a model holds only for the provider that it was meant for.
  std::map<const ProviderConfig*, std::string> models_;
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
    const bool named = !asked.provider.empty() ||
                       config.Find(asked.model.substr(0, asked.model.find(':'))) != nullptr;
    if (!loaded.ok() && !named) return loaded.status();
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
