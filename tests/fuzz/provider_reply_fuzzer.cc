#include <set>
#include <string>

#include "fuzzer.h"
#include "model/anthropic.h"
#include "model/failure.h"
#include "model/openai.h"

namespace tau {
namespace {

void RequireUtf8(string_view text) { Require(ValidUtf8(text) == text); }

void CheckReply(api::Message reply, const std::string& streamed) {
  Require(reply.content() == streamed);
  RequireUtf8(reply.content());
  RequireUtf8(reply.reasoning());
  std::set<std::string> ids;
  for (const api::ToolCall& call : reply.tool_calls()) {
    Require(!call.id().empty() && ids.insert(call.id()).second);
    RequireUtf8(call.arguments());
  }
  const ModelRequest request{.messages = {std::make_shared<api::Message>(std::move(reply))}};
  Require(Json::accept(EncodeOpenAiRequest(request, "", {})));
  Require(Json::accept(EncodeAnthropicRequest(request, "", {})));
}

}  // namespace

// Any body gives an error, or a message that can be stored and sent back in both APIs.
void Fuzz(string_view input) {
  RequireUtf8(ProviderFailure(400, input).message());
  for (const auto new_reader : {NewOpenAiReader, NewAnthropicReader}) {
    std::string streamed;
    const ModelListener listener{
        .on_text = [&](string_view text) { streamed += std::string(text); }};
    const std::unique_ptr<ReplyReader> reader = new_reader(listener);
    reader->Feed(input);
    absl::StatusOr<api::Message> reply = reader->Finish(absl::OkStatus());
    if (reply.ok()) CheckReply(*std::move(reply), streamed);
  }
}

}  // namespace tau
