#include "model/endpoint.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace tau {
namespace {

bool MayCarryCredential(const std::string& header, const std::string& value) {
  constexpr std::array kWords = {"auth", "key",        "token",     "secret", "cookie",
                                 "pass", "credential", "signature", "jwt",    "bearer"};
  const std::string name = absl::AsciiStrToLower(header);
  return std::ranges::any_of(kWords, [&](auto word) { return absl::StrContains(name, word); }) ||
         absl::StartsWithIgnoreCase(value, "bearer ") ||
         absl::StartsWithIgnoreCase(value, "basic ");
}

// A value that is pasted, or read from a file, often brings a line end.
std::string Trimmed(string_view text) { return std::string(absl::StripAsciiWhitespace(text)); }

}  // namespace

absl::StatusOr<ApiKey> FindKey(const ProviderConfig& provider, const Environment& environment) {
  if (provider.auth == ProviderAuth::kNone) return ApiKey();
  if (provider.auth == ProviderAuth::kOAuth) {
    return absl::FailedPreconditionError(absl::StrCat(
        provider.name, " signs in with OAuth, which taud does not support. Give it an API key ",
        "(auth.type: api_key) in config.yaml, or choose another with --provider."));
  }
  const std::array<ApiKey, 3> keys = {{
      {provider.api_key, "config.yaml"},
      {Trimmed(environment.Get(provider.api_key_env)), provider.api_key_env},
      {Trimmed(provider.saved_key), "auth.yaml"},
  }};
  for (const ApiKey& key : keys) {
    if (!key.value.empty()) return key;
  }
  if (provider.auth == ProviderAuth::kKeyIfAny) return ApiKey();
  return absl::FailedPreconditionError(absl::StrCat(
      provider.name, " needs an API key. ",
      provider.api_key_env.empty()
          ? "Name the variable that holds it with api_key_env in config.yaml."
          : absl::StrCat("Set ", provider.api_key_env, " in the shell that runs tauctl.")));
}

Endpoint::Endpoint(const ProviderConfig& provider, const Environment& environment) {
  SplitAddress(provider);
  AddHeaders(provider, environment);
  base_.route = RouteFor(base_.url, environment);
  base_.idle_timeout = provider.idle_timeout;
}

void Endpoint::SplitAddress(const ProviderConfig& provider) {
  string_view url = provider.base_url;
  if (const size_t query = url.find('?'); query != string_view::npos) {
    query_ = std::string(url.substr(query));
    url = url.substr(0, query);
  }
  absl::ConsumeSuffix(&url, "/");
  const bool anthropic = provider.api == ProviderApi::kAnthropic;
  absl::ConsumeSuffix(&url, anthropic ? "/v1" : "/chat/completions");
  base_.url = absl::StrCat(url, anthropic ? "/v1/" : "/");
  public_url_ = WithoutPassword(url);
}

void Endpoint::AddHeaders(const ProviderConfig& provider, const Environment& environment) {
  const bool anthropic = provider.api == ProviderApi::kAnthropic;
  base_.headers["Content-Type"] = "application/json";
  if (anthropic) base_.headers["anthropic-version"] = "2023-06-01";

  const absl::StatusOr<ApiKey> key = FindKey(provider, environment);
  status_ = key.status();
  if (key.ok() && !key->value.empty()) {
    key_source_ = key->source;
    AddSecretHeader(anthropic ? "x-api-key" : "Authorization",
                    anthropic ? key->value : absl::StrCat("Bearer ", key->value));
  }
  for (const auto& [name, value] : provider.headers) {
    base_.headers[name] = value;
    if (MayCarryCredential(name, value)) AddSecretHeader(name, value);
  }
  for (const auto& [name, variable] : provider.header_variables) {
    const std::string value = Trimmed(environment.Get(variable));
    if (value.empty()) {
      status_.Update(absl::FailedPreconditionError(
          absl::StrCat(provider.name, " takes its header ", name, " from ", variable,
                       ". Set that in the shell that runs tauctl.")));
    }
    AddSecretHeader(name, value);
  }
}

void Endpoint::AddSecretHeader(const std::string& name, const std::string& value) {
  if (std::ranges::any_of(value, absl::ascii_iscntrl)) {
    status_.Update(absl::FailedPreconditionError(absl::StrCat(
        "The credential for the header ", name, " has a line break or a control character in it. ",
        "Set it again, on one line.")));
  }
  base_.headers[name] = value;
  secret_headers_[name] = value;
}

std::map<std::string, std::string> Endpoint::PublicHeaders() const {
  std::map<std::string, std::string> headers;
  for (const auto& [name, value] : base_.headers) {
    if (!secret_headers_.contains(name) && Redact(value) == value) headers[name] = value;
  }
  return headers;
}

HttpRequest Endpoint::Request(string_view resource,
                              const std::map<std::string, std::string>& added) const {
  HttpRequest request = base_;
  absl::StrAppend(&request.url, resource, query_);
  for (const auto& [name, value] : added) {
    request.headers.erase(name);
    request.headers[name] = value;
  }
  return request;
}

std::string Endpoint::Redact(string_view text) const {
  // Anything shorter is a placeholder, and would match ordinary words.
  constexpr size_t kShortestSecret = 6;
  std::string redacted(text);
  for (const auto& [name, value] : secret_headers_) {
    const std::string secret = value.substr(value.rfind(' ') + 1);
    if (secret.size() >= kShortestSecret) absl::StrReplaceAll({{secret, "[hidden]"}}, &redacted);
  }
  return redacted;
}

}  // namespace tau
