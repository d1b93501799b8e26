#include "model/request_parts.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/sha256.h"

namespace tau {
namespace {

// Gives `items` to each array that lacks them. Returns whether there was one.
bool AddMissingItems(Json& schema) {
  if (!schema.is_object()) return false;
  const Json& type = Member(schema, "type");
  // To this library, a value that is no list is a range of one.
  const bool is_array = std::find(type.begin(), type.end(), "array") != type.end();
  bool added = is_array && schema.emplace("items", Json::object()).second;
  for (const char* key : {"items", "additionalProperties"}) {
    if (schema.contains(key)) added |= AddMissingItems(schema[key]);
  }
  for (const char* key : {"properties", "anyOf", "oneOf", "allOf", "$defs", "definitions"}) {
    if (!schema.contains(key)) continue;
    for (Json& inner : schema[key]) added |= AddMissingItems(inner);
  }
  return added;
}

// JSON Schema lets a tool leave out `type`, `properties` and `items`, but providers refuse that.
std::string CompleteSchema(const std::string& text) {
  Json schema = ParseJson(text).value_or(Json());
  if (!schema.is_object()) schema = Json::object();
  bool added = AddMissingItems(schema);
  added |= schema.emplace("type", "object").second;
  added |= schema.emplace("properties", Json::object()).second;
  return added ? DumpJson(schema) : text;
}

}  // namespace

void AppendQuoted(std::string& out, const std::string& text) { out += DumpJson(text); }

void AppendSeparator(std::string& out) {
  if (!out.ends_with('[') && !out.ends_with('{')) out += ',';
}

void AppendTool(std::string& out, const api::Tool& tool, string_view schema_key) {
  out += R"({"name":)";
  AppendQuoted(out, tool.name());
  out += R"(,"description":)";
  AppendQuoted(out, tool.description());
  absl::StrAppend(&out, ",\"", schema_key, "\":", CompleteSchema(tool.input_schema()), "}");
}

std::string OpenRequest(Json settings, const Compat& compat) {
  settings.merge_patch(ParseJson(compat.extra_body).value_or(Json::object()));
  for (const char* ours : {"messages", "system", "tools"}) settings.erase(ours);
  std::string text = DumpJson(settings);
  text.pop_back();
  return text;
}

std::string ArgumentsAsObject(const api::ToolCall& call) {
  const string_view text = absl::StripAsciiWhitespace(call.arguments());
  if (text.empty()) return "{}";
  // The parser takes a NUL for the end of the text.
  if (text.front() == '{' && !absl::StrContains(text, '\0') && !JsonTooDeep(text) &&
      Json::accept(text.begin(), text.end())) {
    return std::string(text);
  }
  return DumpJson({{"invalid_arguments", call.arguments()}});
}

Json OpaqueFields(const std::string& opaque_json) {
  return opaque_json.empty() ? Json() : ParseJson(opaque_json).value_or(Json());
}

const std::string& CallIds::ForCall(const std::string& id, bool own) {
  std::string sent = id;
  for (size_t salt = used_.size(); !Accepts(sent, own); ++salt) {
    sent = Sha256Hex(absl::StrCat(salt, ":", id)).substr(0, 9);
  }
  used_.insert(sent);
  return latest_[id] = std::move(sent);
}

const std::string& CallIds::ForResult(const std::string& id) const {
  const auto found = latest_.find(id);
  return found == latest_.end() ? id : found->second;
}

bool CallIds::Accepts(const std::string& id, bool own) const {
  if (id.empty()) return false;
  if (rule_ == Rule::kShort) return own || id.size() <= 40;
  if (used_.contains(id)) return false;
  if (rule_ == Rule::kNineCharacters) {
    return id.size() == 9 && std::ranges::all_of(id, absl::ascii_isalnum);
  }
  return id.size() <= 64 && std::ranges::all_of(id, [](char c) {
           return absl::ascii_isalnum(c) || c == '_' || c == '-';
         });
}

}  // namespace tau
