#include "tools/schema_subset.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

namespace tau {
namespace {

// References can make a small schema stand for a huge one. Past these, anything is accepted.
constexpr size_t kMaxSubsetDepth = 32;
constexpr int64_t kSubsetBudgetBytes = int64_t{1} << 20;
constexpr int64_t kSubschemaCostBytes = 100;

constexpr const char* kPlainKeywords[] = {
    "type",          "enum",         "const",    "required", "minimum",          "maximum",
    "minLength",     "maxLength",    "minItems", "maxItems", "exclusiveMinimum", "exclusiveMaximum",
    "minProperties", "maxProperties"};

absl::Status Malformed(string_view what, string_view kind) {
  return absl::InvalidArgumentError(absl::StrCat("in its schema, ", what, " must be ", kind));
}

// Builds the subset of one schema.
class SubsetBuilder {
 public:
  explicit SubsetBuilder(const Json& root) : root_(root) {}

  absl::StatusOr<Json> Build(const Json& schema) {
    if (schema.is_boolean()) return schema;
    if (!schema.is_object()) return Malformed("each subschema", "an object or a boolean");
    budget_ -= kSubschemaCostBytes;
    Json subset = Json::object();
    if (budget_ < 0 || ancestors_.size() == kMaxSubsetDepth ||
        std::ranges::count(ancestors_, &schema) > 0) {
      return subset;
    }
    ancestors_.push_back(&schema);
    TAU_RETURN_IF_ERROR(AddPlainKeywords(schema, subset));
    TAU_RETURN_IF_ERROR(AddMembers(schema, subset));
    TAU_RETURN_IF_ERROR(AddAlternatives(schema, subset));
    TAU_RETURN_IF_ERROR(AddReference(schema, subset));
    ancestors_.pop_back();
    // OpenAPI's way to allow null, which tools generated from it carry over.
    if (Member(schema, "nullable") == true) {
      return Json{{"anyOf", Json::array({std::move(subset), Json{{"type", "null"}}})}};
    }
    return subset;
  }

 private:
  absl::Status AddPlainKeywords(const Json& schema, Json& subset) {
    for (const char* list : {"required", "enum"}) {
      if (schema.contains(list) && !schema[list].is_array()) return Malformed(list, "an array");
    }
    for (const char* keyword : kPlainKeywords) {
      if (schema.contains(keyword)) subset[keyword] = schema[keyword];
    }
    if (Member(schema, "pattern").is_string()) subset[kLinearPatternKeyword] = schema["pattern"];
    budget_ -= std::ssize(DumpJson(subset));
    return absl::OkStatus();
  }

  absl::Status AddMembers(const Json& schema, Json& subset) {
    if (schema.contains("properties")) {
      if (!schema["properties"].is_object()) return Malformed("properties", "an object");
      for (const auto& [name, property] : schema["properties"].items()) {
        budget_ -= std::ssize(name);
        TAU_ASSIGN_OR_RETURN(subset["properties"][name], Build(property));
      }
    }
    // Each of these two means "the rest", which is unknown beside a keyword that we leave out.
    if (schema.contains("additionalProperties") && !schema.contains("patternProperties")) {
      TAU_ASSIGN_OR_RETURN(subset["additionalProperties"], Build(schema["additionalProperties"]));
    }
    if (schema.contains("items") && !schema["items"].is_array() &&
        !schema.contains("prefixItems")) {
      TAU_ASSIGN_OR_RETURN(subset["items"], Build(schema["items"]));
    }
    return absl::OkStatus();
  }

  // oneOf becomes anyOf, since a value may fit two branches once parts of them are left out.
  absl::Status AddAlternatives(const Json& schema, Json& subset) {
    for (const std::string keyword : {"allOf", "anyOf", "oneOf"}) {
      if (!schema.contains(keyword)) continue;
      if (!schema[keyword].is_array()) return Malformed(keyword, "an array");
      for (const Json& branch : schema[keyword]) {
        TAU_ASSIGN_OR_RETURN(Json built, Build(branch));
        subset[keyword == "allOf" ? "allOf" : "anyOf"].push_back(std::move(built));
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddReference(const Json& schema, Json& subset) {
    if (!schema.contains("$ref")) return absl::OkStatus();
    const std::string reference = StringMember(schema, "$ref");
    const Json* target = Resolve(reference);
    if (target == nullptr) {
      return absl::InvalidArgumentError(absl::StrCat("its schema has a $ref to \"",
                                                     Abbreviate(reference, 100),
                                                     "\", which is not a part of that schema"));
    }
    TAU_ASSIGN_OR_RETURN(Json built, Build(*target));
    if (subset.empty()) {
      subset = std::move(built);
    } else {
      subset["allOf"].push_back(std::move(built));
    }
    return absl::OkStatus();
  }

  const Json* Resolve(const std::string& reference) const {
    if (!reference.starts_with('#')) return nullptr;
    try {
      return &root_.at(Json::json_pointer(reference.substr(1)));
    } catch (const Json::exception&) {
      return nullptr;
    }
  }

  const Json& root_;
  std::vector<const Json*> ancestors_;
  int64_t budget_ = kSubsetBudgetBytes;
};

}  // namespace

absl::StatusOr<Json> CheckableSubset(const Json& schema) {
  return SubsetBuilder(schema).Build(schema);
}

}  // namespace tau
