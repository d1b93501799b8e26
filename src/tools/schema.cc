#include "tools/schema.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/constraint_builder.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/json.h"
#include "tools/schema_subset.h"

namespace tau {
namespace {

using valijson::ValidationResults;
using valijson::adapters::Adapter;
using valijson::adapters::NlohmannJsonAdapter;

constexpr size_t kMaxSchemaBytes = size_t{256} << 10;
constexpr size_t kMaxReportedProblems = 8;

// `pattern`, matched in linear time. One that RE2 lacks the syntax for accepts anything.
class LinearPattern : public valijson::constraints::PolyConstraint {
 public:
  class Builder : public valijson::ConstraintBuilder {
    valijson::constraints::Constraint* make(const Adapter& value) const override {
      return new LinearPattern(value.asString());
    }
  };

  explicit LinearPattern(std::string pattern) : pattern_(std::move(pattern)) {}

  bool validate(const Adapter& target, const std::vector<std::string>& context,
                ValidationResults* results) const override {
    if (!target.isString()) return true;
    if (!regex_) regex_ = std::make_unique<RE2>(pattern_, RE2::Quiet);
    if (!regex_->ok() || RE2::PartialMatch(target.asString(), *regex_)) return true;
    if (results != nullptr) results->pushError(context, "must match the pattern " + pattern_);
    return false;
  }

 private:
  Constraint* cloneInto(void* place) const override { return new (place) LinearPattern(pattern_); }
  size_t sizeOf() const override { return sizeof(LinearPattern); }

  std::string pattern_;
  mutable std::unique_ptr<RE2> regex_;
};

absl::StatusOr<Json> ParseSchema(string_view text) {
  if (text.size() > kMaxSchemaBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("its schema has ", text.size(), " bytes, and the limit is ", kMaxSchemaBytes));
  }
  if (absl::StripAsciiWhitespace(text).empty()) return Json::object();
  absl::StatusOr<Json> schema = ParseJson(text);
  if (!schema.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("its schema is not usable JSON: ", schema.status().message()));
  }
  if (!schema->is_object() || schema->value("type", Json("object")) != "object") {
    return absl::InvalidArgumentError(R"(its schema must be an object with "type": "object")");
  }
  for (const char* keyword : {"oneOf", "anyOf", "allOf", "not", "enum"}) {
    if (schema->contains(keyword)) {
      return absl::InvalidArgumentError(
          absl::StrCat("its schema has ", keyword,
                       " at the top level, which providers refuse; move it into a property"));
    }
  }
  return schema;
}

// Fills `compiled`, and returns the subset that it stands for.
absl::StatusOr<Json> CompileSchema(string_view text, valijson::Schema& compiled) {
  TAU_ASSIGN_OR_RETURN(const Json schema, ParseSchema(text));
  TAU_ASSIGN_OR_RETURN(Json subset, CheckableSubset(schema));
  try {
    valijson::SchemaParser parser;
    parser.addConstraintBuilder(kLinearPatternKeyword, new LinearPattern::Builder);
    parser.populateSchema(NlohmannJsonAdapter(subset), compiled);
  } catch (const std::exception& error) {
    return absl::InvalidArgumentError(
        absl::StrCat("its schema is not valid: ", Abbreviate(error.what(), 200)));
  }
  return subset;
}

// JSON Schema counts 3.0 as an integer, and valijson does not.
void TurnWholeNumbersIntoIntegers(Json& value) {
  if (value.is_structured()) {
    for (Json& item : value) TurnWholeNumbersIntoIntegers(item);
  } else if (value.is_number_float()) {
    const double number = value.get<double>();
    if (std::trunc(number) == number && std::abs(number) < 1e18) {
      value = static_cast<int64_t>(number);
    }
  }
}

// Words one of valijson's errors so that it says where the fault is and what would fit there. Empty
// for an error that only repeats that a part has failed.
std::string DescribeProblem(const ValidationResults::Error& error, const Json& subset) {
  std::string problem = error.description;
  if (absl::StartsWith(problem, "Failed to validate")) return "";
  std::string place;
  const Json* schema = &subset;
  // The context is like {"<root>", "[edits]", "[0]"}.
  for (size_t i = 1; i < error.context.size(); ++i) {
    const std::string key = error.context[i].substr(1, error.context[i].size() - 2);
    const bool is_index = schema->contains("items");
    absl::StrAppend(&place, is_index ? error.context[i] : (i > 1 ? "." : "") + key);
    schema = is_index ? &Member(*schema, "items") : &Member(Member(*schema, "properties"), key);
  }
  if (schema->contains("anyOf")) {
    problem = "must fit one of the schemas " + DumpJson(Member(*schema, "anyOf"));
  } else if (absl::StrContains(problem, "'type' constraint") && schema->contains("type")) {
    problem = "must be of type " + DumpJson(Member(*schema, "type"));
  } else if (absl::StrContains(problem, "enum values") && schema->contains("enum")) {
    problem = "must be one of " + DumpJson(Member(*schema, "enum"));
  } else if (absl::StartsWith(problem, "Object contains a property")) {
    std::vector<std::string> known;
    for (const auto& [name, unused] : Member(*schema, "properties").items()) known.push_back(name);
    problem = absl::StrCat("unknown property", problem.substr(problem.find(':') + 1),
                           known.empty() ? "" : " Known: ", absl::StrJoin(known, ", "));
  }
  if (problem.ends_with('.')) problem.pop_back();
  return Abbreviate(absl::StrCat(place, place.empty() ? "" : ": ", problem), 500);
}

}  // namespace

absl::Status CheckSchema(string_view schema) {
  valijson::Schema compiled;
  return CompileSchema(schema, compiled).status();
}

absl::Status CheckArguments(string_view schema, string_view arguments) {
  valijson::Schema compiled;
  TAU_ASSIGN_OR_RETURN(const Json subset, CompileSchema(schema, compiled));
  TAU_ASSIGN_OR_RETURN(Json value, ParseJson(arguments));
  if (!value.is_object()) return absl::InvalidArgumentError("the arguments must be a JSON object");
  TurnWholeNumbersIntoIntegers(value);

  ValidationResults results;
  try {
    if (valijson::Validator().validate(compiled, NlohmannJsonAdapter(value), &results)) {
      return absl::OkStatus();
    }
  } catch (const std::exception& error) {
    return absl::InvalidArgumentError(Abbreviate(error.what(), 200));
  }
  std::vector<std::string> problems;
  for (const ValidationResults::Error& error : results) {
    std::string problem = DescribeProblem(error, subset);
    if (problem.empty() || std::ranges::count(problems, problem) > 0) continue;
    problems.push_back(std::move(problem));
    if (problems.size() == kMaxReportedProblems) break;
  }
  if (problems.empty()) return absl::InvalidArgumentError("the schema allows no such value");
  return absl::InvalidArgumentError(absl::StrJoin(problems, "; "));
}

}  // namespace tau
