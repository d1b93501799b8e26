#include "model/reply_reader.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "model/failure.h"

namespace tau {
namespace {

constexpr size_t kMaxBodyBytes = size_t{512} << 20;
constexpr size_t kMaxReplyBytes = size_t{16} << 20;
constexpr int kMaxCallsInReply = 256;
// Low enough that sums of counts fit in an int.
constexpr int kMaxTokenCount = 500'000'000;

absl::Status OverLimit(size_t bytes) {
  return absl::ResourceExhaustedError(absl::StrCat("the reply is over the limit of ", bytes >> 20,
                                                   " MiB. Set the model's max_tokens."));
}

bool IsErrorEvent(string_view name, const Json& event) {
  const Json& error = Member(event, "error");
  return name == "error" || !event.is_object() || (error.is_object() && !error.empty()) ||
         !StringMember(event, "error").empty() || Member(event, "object") == "error";
}

absl::Status EmptyReply(const std::string& finish_reason) {
  if (finish_reason == "length") {
    return absl::FailedPreconditionError(
        "the reply is empty: it reached its length limit before any answer. Raise the model's "
        "max_tokens, or try /compact.");
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "the reply is empty",
      finish_reason.empty() ? "" : absl::StrCat(" (", PrintableLine(finish_reason), ")"),
      ". Some servers answer so when the context is full: try /compact, or send again."));
}

}  // namespace

ReplyReader::ReplyReader(const ModelListener& listener)
    : listener_(listener), parser_([this](string_view name, string_view data) {
        streaming_ = true;
        return Dispatch(name, data);
      }) {}

bool ReplyReader::Feed(string_view bytes) {
  if (status_.ok() && !ended_) status_ = Take(bytes);
  return status_.ok() && !ended_;
}

absl::StatusOr<api::Message> ReplyReader::Finish(const absl::Status& transport) {
  TAU_RETURN_IF_ERROR(status_);
  TAU_RETURN_IF_ERROR(CheckEnded(transport));
  Assemble(message_);
  TAU_RETURN_IF_ERROR(TidyCalls());
  const bool calls = message_.tool_calls_size() > 0;
  if (!calls && absl::StripAsciiWhitespace(message_.content()).empty()) {
    return EmptyReply(message_.finish_reason());
  }
  if (message_.finish_reason().empty() || message_.finish_reason() == "stop") {
    SetFinishReason(calls ? "tool_calls" : "stop");
  }
  if (message_.has_usage() && usage().total_tokens() == 0) {
    usage().set_total_tokens(usage().prompt_tokens() + usage().completion_tokens());
  }
  message_.set_role("assistant");
  return std::move(message_);
}

void ReplyReader::AddText(const std::string& text) {
  if (text.empty()) return;
  Keep(text.size());
  message_.mutable_content()->append(text);
  if (listener_.on_text) listener_.on_text(text);
}

void ReplyReader::AddReasoning(const std::string& text) {
  if (text.empty()) return;
  Keep(text.size());
  message_.mutable_reasoning()->append(text);
  if (listener_.on_reasoning) listener_.on_reasoning(text);
}

int ReplyReader::CountOr(const Json& count, int otherwise) {
  return count.is_number() && count >= 0 && count <= kMaxTokenCount ? count.get<int>() : otherwise;
}

absl::Status ReplyReader::Take(string_view bytes) {
  received_bytes_ += bytes.size();
  if (received_bytes_ > kMaxBodyBytes) return OverLimit(kMaxBodyBytes);
  TAU_RETURN_IF_ERROR(parser_.Feed(bytes));
  if (streaming_) return absl::OkStatus();
  absl::StrAppend(&plain_body_, bytes);
  return plain_body_.size() > kMaxReplyBytes ? OverLimit(kMaxReplyBytes) : absl::OkStatus();
}

absl::Status ReplyReader::Dispatch(string_view name, string_view data) {
  data = absl::StripAsciiWhitespace(data);
  if (data == "[DONE]") End();
  if (ended_ || data.empty() || name == "ping") return absl::OkStatus();
  absl::StatusOr<Json> event = ParseJson(ValidUtf8(data));
  if (!event.ok() && name != "error") {
    return absl::UnavailableError(
        absl::StrCat("part of the reply is not JSON: ", event.status().message(), "."));
  }
  if (!event.ok() || IsErrorEvent(name, *event)) return ProviderFailure(0, data);
  TAU_RETURN_IF_ERROR(OnEvent(*event));
  return kept_bytes_ > kMaxReplyBytes ? OverLimit(kMaxReplyBytes) : absl::OkStatus();
}

absl::Status ReplyReader::CheckEnded(const absl::Status& transport) {
  if (transport.ok() && !ended_) TAU_RETURN_IF_ERROR(parser_.Finish());
  if (transport.ok() && !streaming_) {
    const string_view body = absl::StripAsciiWhitespace(plain_body_);
    if (body.empty()) return EmptyReply("");
    if (absl::StartsWith(body, "<")) {
      return absl::NotFoundError("the answer is a web page, not a model's reply.");
    }
    if (absl::StartsWith(body, "{") || absl::StartsWith(body, "[")) {
      TAU_RETURN_IF_ERROR(Dispatch("", body));
      End();
    }
  }
  // After the finish reason only the usage can be lost.
  if (ended_ || !message_.finish_reason().empty()) return absl::OkStatus();
  return transport.ok() ? absl::UnavailableError("the stream ended before the reply did.")
                        : transport;
}

absl::Status ReplyReader::TidyCalls() {
  auto& calls = *message_.mutable_tool_calls();
  if (calls.size() > kMaxCallsInReply) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the reply has more than ", kMaxCallsInReply, " tool calls."));
  }
  const auto lacks_arguments = [](const api::ToolCall& call) {
    return absl::StripAsciiWhitespace(call.arguments()).empty();
  };
  // A call that was cut off before its arguments must not run as one that has none.
  if (message_.finish_reason() == "length" && !calls.empty() && lacks_arguments(*calls.rbegin())) {
    calls.RemoveLast();
  }
  std::set<std::string> ids;
  for (api::ToolCall& call : calls) {
    if (lacks_arguments(call)) call.set_arguments("{}");
    if (call.id().empty() || !ids.insert(call.id()).second) call.set_id(NewCallId());
  }
  return absl::OkStatus();
}

}  // namespace tau
