#ifndef TAU_MODEL_ENDPOINT_H_
#define TAU_MODEL_ENDPOINT_H_

#include <map>
#include <string>

#include "base/environment.h"
#include "base/status.h"
#include "config/provider_config.h"
#include "model/http.h"

namespace tau {

struct ApiKey {
  // Empty for a provider that needs none.
  std::string value;
  // Where it came from, for messages: a variable's name, or a file's.
  std::string source;
};

// FailedPrecondition says what to set.
absl::StatusOr<ApiKey> FindKey(const ProviderConfig& provider, const Environment& environment);

// How one client reaches one provider: the address, the credentials, the proxy and the CAs.
// Immutable.
class Endpoint {
 public:
  Endpoint(const ProviderConfig& provider, const Environment& environment);

  // Why no request can be made, such as a missing key.
  const absl::Status& status() const { return status_; }
  // Without a password or a query.
  const std::string& public_url() const { return public_url_; }
  const std::string& key_source() const { return key_source_; }
  std::map<std::string, std::string> PublicHeaders() const;

  // A request for `resource`, such as `models`, with `added` over the provider's headers.
  HttpRequest Request(string_view resource,
                      const std::map<std::string, std::string>& added = {}) const;

  // Hides the credentials in text that a provider sent.
  std::string Redact(string_view text) const;

 private:
  void SplitAddress(const ProviderConfig& provider);
  void AddHeaders(const ProviderConfig& provider, const Environment& environment);
  void AddSecretHeader(const std::string& name, const std::string& value);

  absl::Status status_;
  // Its address ends with a slash.
  HttpRequest base_;
  std::string query_;
  std::string public_url_;
  std::string key_source_;
  HttpHeaders secret_headers_;
};

}  // namespace tau

#endif  // TAU_MODEL_ENDPOINT_H_
