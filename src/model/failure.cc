#include "model/failure.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/json.h"

namespace tau {
namespace {

constexpr size_t kMaxQuotedBytes = 2000;

bool MentionsAny(string_view text, std::initializer_list<string_view> phrases) {
  return std::ranges::any_of(phrases, [&](auto phrase) { return absl::StrContains(text, phrase); });
}

// Vendors agree on no code for these, so their wording has to do.
bool MeansOverflow(string_view text) {
  return MentionsAny(
      text, {"context_length_exceeded", "context length", "context window", "context size",
             "prompt is too long", "prompt too long", "input is too long", "maximum prompt length",
             "maximum model length", "input token count", "request_too_large",
             "reduce the length of the messages", "exceeded model token limit"});
}

bool MeansSpentQuota(string_view text) {
  return MentionsAny(text, {"insufficient_quota", "insufficient balance", "insufficient credits",
                            "credit balance", "billing_error", "billing_hard_limit", "usage limit",
                            "spending limit", "per day", "perday"});
}

// The status that an error inside a stream stands for.
int ImpliedStatus(const Json& error, string_view text) {
  const Json& code = Member(error, "code");
  if (int status = 0;
      absl::SimpleAtoi(code.is_string() ? code.get<std::string>() : DumpJson(code), &status) &&
      status >= 400 && status < 600) {
    return status;
  }
  const bool passes =
      MentionsAny(text, {"overloaded", "rate_limit", "rate limit", "server_error", "api_error",
                         "internal", "timeout", "timed out", "unavailable", "try again"});
  return passes ? 503 : 400;
}

std::string WordsOf(const Json& error) {
  if (error.is_string()) return error.get<std::string>();
  std::string words = StringMember(error, "message");
  if (words.empty()) words = StringMember(error, "detail");
  if (words.empty()) return DumpJson(error);
  // OpenRouter keeps the upstream provider's words here.
  const std::string upstream = StringMember(Member(error, "metadata"), "raw");
  return upstream.empty() ? words : absl::StrCat(words, ": ", upstream);
}

absl::StatusCode CodeFor(int status, string_view text) {
  using Code = absl::StatusCode;
  if (status == 402 || MeansSpentQuota(text)) return Code::kPermissionDenied;
  if (status == 401 || status == 403) return Code::kUnauthenticated;
  if (status == 429) return Code::kUnavailable;
  if (status == 413 || MeansOverflow(text)) return Code::kOutOfRange;
  if (status < 400 || status == 404 || status == 405) return Code::kNotFound;
  if (status == 408 || status == 409 || (status >= 500 && status != 501)) return Code::kUnavailable;
  return Code::kInvalidArgument;
}

}  // namespace

absl::Status ProviderFailure(int http_status, string_view body) {
  const Json json = ParseJson(body).value_or(Json());
  // Gemini wraps the error in a list.
  const Json& outer = json.is_array() && !json.empty() ? json.front() : json;
  const Json& error = Member(outer, "error").is_null() ? outer : Member(outer, "error");
  std::string words = error.is_null() ? std::string(body) : WordsOf(error);
  absl::RemoveExtraAsciiWhitespace(&words);
  words = PrintableLine(Abbreviate(words, kMaxQuotedBytes));

  // A body may quote the request, whose words say nothing about the failure.
  const std::string text = absl::AsciiStrToLower(
      absl::StrCat(words, " ", StringMember(error, "type"), " ", StringMember(error, "code"), " ",
                   DumpJson(Member(error, "details"))));
  if (http_status != 0)
    words = absl::StrCat("HTTP ", http_status, words.empty() ? "" : ": ", words);
  if (!words.ends_with('.')) words += '.';
  return {CodeFor(http_status == 0 ? ImpliedStatus(error, text) : http_status, text), words};
}

}  // namespace tau
