#include "tools/schema.h"

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "base/json.h"
#include "tools/builtins.h"

namespace tau {
namespace {

using testing::HasSubstr;

// What is wrong with `value`, as the property `v` that has this schema.
std::string Problem(string_view schema, string_view value) {
  return std::string(CheckArguments(absl::StrCat(R"({"properties": {"v": )", schema, "}}"),
                                    absl::StrCat(R"({"v": )", value, "}"))
                         .message());
}

TEST(SchemaTest, AnEmptySchemaIsUsable) {
  for (const char* schema : {"", " \n", "{}", R"({"type": "object"})"}) {
    EXPECT_TRUE(CheckArguments(schema, "{}").ok()) << schema;
  }
  EXPECT_FALSE(CheckArguments("", "[]").ok());
}

TEST(SchemaTest, AnUnusableSchemaIsRefusedWithTheReason) {
  const std::pair<std::string, std::string> cases[] = {
      {"{", "not usable JSON"},
      {"true", "must be an object"},
      {R"({"type": "array"})", "must be an object"},
      {R"({"oneOf": [{}]})", "oneOf at the top level"},
      {R"({"required": null})", "required"},
      {R"({"properties": []})", "properties must be an object"},
      {R"({"properties": {"a": "string"}})", "each subschema"},
      {R"({"properties": {"a": {"type": "text"}}})", "not valid"},
      {R"({"properties": {"a": {"$ref": "https://example.invalid/s"}}})", "example.invalid"},
      {R"({"properties": {"a": {"$ref": "#/$defs/absent"}}})", "#/$defs/absent"},
      {std::string(10'000, '['), "nested deeper"},
      {std::string(300'000, ' '), "the limit is"}};
  for (const auto& [schema, reason] : cases) {
    EXPECT_THAT(CheckSchema(schema).ToString(), HasSubstr(reason)) << schema.substr(0, 80);
  }
}

TEST(SchemaTest, ErrorsSayWhereAndWhatWouldFit) {
  EXPECT_EQ(Problem(R"({"type": "integer"})", R"("3")"), R"(v: must be of type "integer")");
  EXPECT_EQ(Problem(R"({"enum": ["a", "b"]})", "1"), R"(v: must be one of ["a","b"])");
  EXPECT_EQ(Problem(R"({"anyOf": [{"type": "string"}, {"type": "null"}]})", "1"),
            R"(v: must fit one of the schemas [{"type":"string"},{"type":"null"}])");
  EXPECT_EQ(Problem(R"({"pattern": "^a"})", R"("b")"), "v: must match the pattern ^a");
  EXPECT_EQ(CheckArguments(EditTool().definition.input_schema(),
                           R"({"path": "f", "edits": [{"oldText": "a", "new_text": "b"}]})")
                .message(),
            "edits[0]: unknown property 'oldText'. Known: new_text, old_text, replace_all; "
            "edits[0]: Missing required property 'old_text'");
}

TEST(SchemaTest, NeverRefusesWhatTheSchemaAllows) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"type": "integer"})", "3.0"},
      {R"({"type": "string", "nullable": true})", "null"},
      {R"j({"pattern": "^(?=a)"})j", R"("a")"},
      {R"({"oneOf": [{"multipleOf": 2}, {"multipleOf": 3}]})", "4"},
      {R"({"anyOf": [{"required": ["a"], "minLength": 5}]})", "7"},
      {R"({"patternProperties": {"^x": {}}, "additionalProperties": false})", R"({"x1": 1})"},
      {R"({"prefixItems": [{}], "items": false})", "[1]"},
      {R"({"properties": {"$ref": {"type": "string"}, "id": {}}})", R"({"$ref": "a"})"}};
  for (const auto& [schema, value] : cases) EXPECT_EQ(Problem(schema, value), "") << schema;
}

TEST(SchemaTest, FollowsReferencesAndSurvivesCycles) {
  const char* tree = R"({"properties": {"root": {"$ref": "#/$defs/node"}}, "$defs": {"node":
      {"properties": {"n": {"type": "integer"}, "next": {"$ref": "#/$defs/node"}}}}})";
  EXPECT_TRUE(CheckArguments(tree, R"({"root": {"next": {"next": {"n": 1}}}})").ok());
  EXPECT_EQ(CheckArguments(tree, R"({"root": {"n": "x"}})").message(),
            R"(root.n: must be of type "integer")");
  EXPECT_EQ(Problem(R"({"allOf": [{"$ref": "#/properties/v"}]})", "1"), "");
}

TEST(SchemaTest, ReferencesThatDoubleAtEachLevelStayBounded) {
  Json schema;
  for (int i = 0; i < 1000; ++i) {
    const Json next = {{"$ref", absl::StrCat("#/$defs/d", i + 1)}};
    schema["$defs"][absl::StrCat("d", i)]["allOf"] = Json::array({next, next});
  }
  schema["$defs"]["d1000"] = true;
  schema["properties"]["v"]["$ref"] = "#/$defs/d0";
  EXPECT_TRUE(CheckArguments(schema.dump(), R"({"v": 1})").ok());
}

TEST(SchemaTest, APatternCopesWithLongInput) {
  const std::string text(300'000, 'a');
  EXPECT_EQ(Problem(R"({"pattern": "^(a|b)*$", "format": "date"})", '"' + text + '"'), "");
  EXPECT_NE(Problem(R"({"pattern": "^(a+)+$"})", '"' + text + "!\""), "");
}

}  // namespace
}  // namespace tau
