#ifndef TAU_BASE_JSON_H_
#define TAU_BASE_JSON_H_

#include <nlohmann/json.hpp>
#include <string>

#include "base/status.h"
#include "base/text.h"

namespace tau {

// Objects sort their keys.
using Json = nlohmann::json;

// Code that walks JSON recurses, so nesting is limited where text comes in.
inline constexpr int kMaxJsonDepth = 128;

// Whether `text` nests arrays and objects deeper than kMaxJsonDepth.
bool JsonTooDeep(string_view text);

// Throws nothing. InvalidArgument says what is wrong, and where.
absl::StatusOr<Json> ParseJson(string_view text);

// Compact. Throws nothing: bytes that are not UTF-8 become U+FFFD.
std::string DumpJson(const Json& value);

// The member `key`, or null if there is none or `object` is no object.
const Json& Member(const Json& object, const std::string& key);

// The member `key` if it is a string, else empty.
std::string StringMember(const Json& object, const std::string& key);

}  // namespace tau

#endif  // TAU_BASE_JSON_H_
