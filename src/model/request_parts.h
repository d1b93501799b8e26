#ifndef TAU_MODEL_REQUEST_PARTS_H_
#define TAU_MODEL_REQUEST_PARTS_H_

// What the requests of both APIs have in common. They are written as text, piece by piece: a long
// history is then copied once, and schemas and arguments keep the order of their keys.

#include <string>
#include <unordered_map>
#include <unordered_set>

#include "base/json.h"
#include "base/protos.h"
#include "config/provider_config.h"

namespace tau {

// Appends `text` as a JSON string.
void AppendQuoted(std::string& out, const std::string& text);

// Appends a comma, unless `out` ends where a list or an object begins.
void AppendSeparator(std::string& out);

// Appends the tool's name, its description and, under `schema_key`, its schema.
void AppendTool(std::string& out, const api::Tool& tool, string_view schema_key);

// A request's text up to its closing brace: `settings`, with the model's extra_body over them.
std::string OpenRequest(Json settings, const Compat& compat);

// The call's arguments as a JSON object. Servers parse those in the history, and would refuse every
// later request over one bad call, so anything else is wrapped in an object.
std::string ArgumentsAsObject(const api::ToolCall& call);

// The opaque fields of a message or a call. Null when it has none.
Json OpaqueFields(const std::string& opaque_json);

// Gives the calls of one request ids that the provider accepts, and each result its call's id.
// The same history always gets the same ids, which keeps it cacheable.
class CallIds {
 public:
  enum class Rule {
    // OpenAI takes at most 40 characters.
    kShort,
    // Anthropic takes letters, digits, `_` and `-`, and no id twice.
    kPlain,
    // Mistral takes nine letters or digits, and no id twice.
    kNineCharacters,
  };

  explicit CallIds(Rule rule) : rule_(rule) {}

  // `own` says that this provider made the id.
  const std::string& ForCall(const std::string& id, bool own);
  const std::string& ForResult(const std::string& id) const;

 private:
  bool Accepts(const std::string& id, bool own) const;

  const Rule rule_;
  std::unordered_map<std::string, std::string> latest_;
  std::unordered_set<std::string> used_;
};

}  // namespace tau

#endif  // TAU_MODEL_REQUEST_PARTS_H_
