#include "model/diagnose.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/findings.h"
#include "base/json.h"
#include "config/nearest.h"
#include "model/failure.h"
#include "model/remote_model.h"
#include "model/selection.h"

namespace tau {
namespace {

constexpr size_t kMaxModelListBytes = size_t{8} << 20;

absl::StatusOr<std::vector<std::string>> ListModels(const Endpoint& endpoint,
                                                    std::stop_token stop) {
  HttpRequest request = endpoint.Request("models");
  request.timeout = request.idle_timeout = absl::Seconds(10);
  std::string body;
  const auto collect = [&](string_view bytes) {
    absl::StrAppend(&body, bytes);
    return body.size() < kMaxModelListBytes;
  };
  const HttpResponse response = HttpClient().Send(request, collect, std::move(stop));
  TAU_RETURN_IF_ERROR(response.failure);
  if (!response.succeeded()) return ProviderFailure(response.status, response.error_body);
  const Json list = ParseJson(body).value_or(Json());
  std::vector<std::string> ids;
  for (const Json& model : Member(list, "data")) ids.push_back(StringMember(model, "id"));
  return ids;
}

void CheckServer(const Endpoint& endpoint, const std::string& model, std::stop_token stop,
                 api::Report& report) {
  const absl::StatusOr<std::vector<std::string>> ids = ListModels(endpoint, std::move(stop));
  if (!ids.ok()) {
    // A server may serve a model and yet have no list of them.
    const bool answered = absl::IsNotFound(ids.status()) || absl::IsInvalidArgument(ids.status());
    AddFinding(report, "provider server", answered ? "warn" : "fail",
               absl::StrCat(endpoint.public_url(),
                            " gave no list of models: ", endpoint.Redact(ids.status().message())),
               RemedyFor(ids.status(), endpoint));
    return;
  }
  // Lists add prefixes, dates and tags to the ids that requests may use.
  const bool listed = ids->empty() || std::ranges::any_of(*ids, [&](const std::string& id) {
                        return id.find(model) != std::string::npos;
                      });
  if (listed) {
    AddFinding(report, "provider server", "ok", absl::StrCat(endpoint.public_url(), " answers"));
  } else {
    AddFinding(report, "provider server", "warn",
               absl::StrCat(endpoint.public_url(), " answers, but does not list ", model,
                            DidYouMean(model, *ids)),
               "If requests fail, choose another with default_model in config.yaml.");
  }
}

}  // namespace

api::Report DiagnoseProvider(const Config& config, const std::string& cwd,
                             const Environment& environment, std::stop_token stop) {
  api::Report report;
  const absl::StatusOr<Selection> selection = SelectModel(config.models, {}, cwd, environment);
  if (!selection.ok()) {
    AddFinding(report, "provider", "fail", selection.status().message());
    return report;
  }
  for (const std::string& notice : selection->notices)
    AddFinding(report, "project", "warn", notice);
  const ProviderConfig& provider = *selection->provider;
  if (provider.api == ProviderApi::kEcho) {
    AddFinding(report, "provider", "warn", "echo serves, which is not a model",
               "Set a key such as OPENAI_API_KEY, or add a provider to config.yaml.");
    return report;
  }
  const Endpoint endpoint(provider, environment);
  if (!endpoint.status().ok()) {
    AddFinding(report, "provider", "fail", endpoint.status().message());
    return report;
  }
  if (selection->model.empty()) {
    AddFinding(report, "provider", "fail", absl::StrCat(provider.name, " has no model chosen"),
               "Set default_model in config.yaml.");
  } else {
    const std::string& source = endpoint.key_source();
    AddFinding(report, "provider", "ok",
               absl::StrCat(provider.name, ":", selection->model,
                            source.empty() ? ", with no key" : ", with the key in ", source));
  }
  CheckServer(endpoint, selection->model, std::move(stop), report);
  return report;
}

}  // namespace tau
