#include "model/catalog.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "model/echo.h"
#include "model/remote_model.h"
#include "model/selection.h"

namespace tau {
namespace {

class ConfiguredCatalog : public ModelCatalog {
 public:
  explicit ConfiguredCatalog(const CurrentConfig& config) : config_(config) {}

  absl::StatusOr<std::shared_ptr<Model>> Choose(const std::string& provider,
                                                const std::string& model, const std::string& cwd,
                                                const Environment& environment) override {
    const std::shared_ptr<const Config> config = config_.Get();
    TAU_ASSIGN_OR_RETURN(Selection selection,
                         SelectModel(config->models, {provider, model}, cwd, environment));
    if (selection.provider->api == ProviderApi::kEcho) return NewEchoModel(std::move(selection));
    return NewRemoteModel(std::move(selection), environment, http_);
  }

  std::vector<std::string> Available(const Environment& environment) override {
    const std::shared_ptr<const Config> config = config_.Get();
    std::vector<std::string> names;
    for (const ProviderConfig& provider : config->models.providers) {
      if (!IsAvailable(provider, environment)) continue;
      for (const ModelConfig& model : provider.models) {
        names.push_back(absl::StrCat(provider.name, ":", model.id));
      }
    }
    // The default need not be listed under its provider, and may be `echo`.
    const absl::StatusOr<Selection> usual = SelectModel(config->models, {}, "", environment);
    if (usual.ok() && !usual->model.empty() && FindKey(*usual->provider, environment).ok()) {
      const std::string name = absl::StrCat(usual->provider->name, ":", usual->model);
      if (std::ranges::count(names, name) == 0) names.insert(names.begin(), name);
    }
    return names;
  }

 private:
  const CurrentConfig& config_;
  const std::shared_ptr<HttpClient> http_ = std::make_shared<HttpClient>();
};

}  // namespace

std::unique_ptr<ModelCatalog> NewModelCatalog(const CurrentConfig& config) {
  return std::make_unique<ConfiguredCatalog>(config);
}

}  // namespace tau
