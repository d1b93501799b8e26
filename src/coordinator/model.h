#ifndef TAU_COORDINATOR_MODEL_H_
#define TAU_COORDINATOR_MODEL_H_

// What the coordinator needs from model providers.

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/protos.h"
#include "base/status.h"
#include "base/text.h"

namespace tau {

using MessagePtr = std::shared_ptr<const api::Message>;

// A model as chosen for a session. It holds no secret.
struct ModelInfo {
  std::string provider;
  std::string id;
  std::string url;
  // 0 when unknown.
  int context_window = 0;
  // 0 is the provider's default.
  int max_tokens = 0;
  std::optional<double> temperature;
  std::string reasoning_effort;
  // The headers that will be sent, less any that could carry a credential.
  std::map<std::string, std::string> public_headers;
  // To show before the first turn: that `echo` is no model, or that part of .tau.yaml was ignored.
  std::vector<std::string> notices;
};

struct ModelRequest {
  // ModelInfo::id, unless a hook changed it.
  std::string model;
  std::string system_prompt;
  // Each tool call is directly followed by its one result. Hooks may have injected `system`
  // messages, or two in a row of one role. An assistant message names the provider and model that
  // wrote it, which decides whether its opaque fields go back.
  std::vector<MessagePtr> messages;
  // The name, description and input_schema count. Each schema is a JSON object.
  std::shared_ptr<const std::vector<api::Tool>> tools;
  // Each replaces a header of the same name, in any case. They have been checked for CR and LF.
  std::map<std::string, std::string> added_headers;
};

// Called on the thread that called Complete, with valid UTF-8.
struct ModelListener {
  std::function<void(string_view)> on_text;
  std::function<void(string_view)> on_reasoning;
  // The text and reasoning so far are void, and another attempt follows the delay.
  std::function<void(const api::Retry&)> on_retry;
};

// Thread-safe.
class Model {
 public:
  virtual ~Model() = default;

  virtual const ModelInfo& info() const = 0;

  // Blocks for one reply, with retries. Fills role, content, reasoning, tool_calls (each with an id
  // that is unique in the reply), provider, model, finish_reason, usage and opaque_json.
  // Fails with Cancelled soon after `stop`, and with OutOfRange only when the context overflowed.
  // The message names the provider and the next step, and holds no secret.
  virtual absl::StatusOr<api::Message> Complete(const ModelRequest& request,
                                                const ModelListener& listener,
                                                std::stop_token stop) = 0;

  // In dollars, by the config's prices.
  virtual double Cost(const api::Usage& usage) const = 0;
};

// Thread-safe. It follows the config through reloads.
class ModelCatalog {
 public:
  virtual ~ModelCatalog() = default;

  // `provider` and `model` may be empty, and `model` may be `provider:model`. What is left open
  // comes from the project's .tau.yaml in `cwd`, the config, the environment, and last `echo`.
  // Keys and proxies come from `environment`. Cheap, and touches no network. An unknown provider is
  // InvalidArgument.
  virtual absl::StatusOr<std::shared_ptr<Model>> Choose(const std::string& provider,
                                                        const std::string& model,
                                                        const std::string& cwd,
                                                        const Environment& environment) = 0;

  // Each model of each usable provider, as `provider:model`.
  virtual std::vector<std::string> Available(const Environment& environment) = 0;
};

}  // namespace tau

#endif  // TAU_COORDINATOR_MODEL_H_
