#include <gmock/gmock.h>

#include <set>

#include "model/anthropic.h"
#include "model/failure.h"
#include "model/openai.h"

namespace tau {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

absl::StatusOr<api::Message> Read(const std::vector<std::string>& pieces,
                                  decltype(&NewOpenAiReader) new_reader = NewOpenAiReader) {
  const ModelListener listener;
  const auto reader = new_reader(listener);
  for (const std::string& piece : pieces) {
    if (!reader->Feed(piece)) break;
  }
  return reader->Finish(absl::OkStatus());
}

std::string Chunk(const Json& delta, const Json& finish = nullptr) {
  return "data: " + DumpJson({{"choices", {{{"delta", delta}, {"finish_reason", finish}}}}}) +
         "\n\n";
}

// One chunk. An index of -1 and empty strings are left out.
std::string Piece(int index, const std::string& id, const std::string& name,
                  const Json& arguments) {
  Json item = {{"function", {{"arguments", arguments}}}};
  if (index >= 0) item["index"] = index;
  if (!id.empty()) item["id"] = id;
  if (!name.empty()) item["function"]["name"] = name;
  return Chunk({{"tool_calls", Json::array({item})}});
}

// Each call's name and arguments.
std::vector<std::string> Calls(std::vector<std::string> pieces, const char* finish = "tool_calls") {
  pieces.push_back(Chunk(Json::object(), finish));
  const absl::StatusOr<api::Message> reply = Read(pieces);
  if (!reply.ok()) return {reply.status().ToString()};
  std::vector<std::string> calls;
  std::set<std::string> ids;
  for (const api::ToolCall& call : reply->tool_calls()) {
    calls.push_back(call.name() + call.arguments());
    EXPECT_TRUE(!call.id().empty() && ids.insert(call.id()).second) << call.id();
  }
  return calls;
}

TEST(EventStreamTest, AStreamWithCommentsReadsTheSameWhenCutAtAnyByte) {
  const std::string stream =
      "\xEF\xBB\xBF: waiting\n\n"
      "data: {\"choices\":[{\"delta\":\r\n: inside an event\r\ndata:{\"content\":\"né "
      "\"}}]}\r\n\r\n"
      "id: 7\revent: message\rdata: {\"choices\":[{\"delta\":{\"content\":\"日本\"}}]}\r\r" +
      Piece(0, "c", "f", "{\"a\":1}") + ":\n\ndata: [DONE]";
  const absl::StatusOr<api::Message> whole = Read({stream});
  ASSERT_TRUE(whole.ok()) << whole.status();
  EXPECT_EQ(whole->content(), "né 日本");
  EXPECT_EQ(whole->tool_calls(0).arguments(), "{\"a\":1}");
  for (size_t cut = 0; cut < stream.size(); ++cut) {
    const auto reply = Read({stream.substr(0, cut), stream.substr(cut, 1), stream.substr(cut + 1)});
    ASSERT_TRUE(reply.ok()) << cut << ": " << reply.status();
    EXPECT_EQ(reply->SerializeAsString(), whole->SerializeAsString()) << cut;
  }
}

TEST(ToolCallsTest, InterleavedCallsFollowTheirIndexOrId) {
  EXPECT_THAT(Calls({Piece(0, "a", "f", "{\"x\""), Piece(1, "b", "g", "{\"y\""),
                     Piece(0, "", "", ":1}"), Piece(1, "", "", ":2}")}),
              ElementsAre("f{\"x\":1}", "g{\"y\":2}"));
  EXPECT_THAT(Calls({Piece(0, "a", "f", "{\"x\""), Piece(0, "b", "g", "{\"y\""),
                     Piece(0, "a", "", ":1}"), Piece(0, "b", "", ":2}")}),
              ElementsAre("f{\"x\":1}", "g{\"y\":2}"));
}

TEST(ToolCallsTest, CallsWithNothingElseToTellThemApartEndWithTheirArguments) {
  for (const char* id : {"", "same"}) {
    EXPECT_THAT(Calls({Piece(0, id, "f", R"({"x":"\"})"), Piece(0, id, "f", R"({"})"),
                       Piece(0, id, "f", R"({"x":2})")}),
                ElementsAre(R"(f{"x":"\"}{"})", R"(f{"x":2})"));
  }
  EXPECT_THAT(Calls({Piece(0, "same", "f", "{}"), Piece(1, "same", "f", "{}")}),
              ElementsAre("f{}", "f{}"));
}

TEST(ToolCallsTest, ACallThatIsRestatedCountsOnce) {
  EXPECT_THAT(Calls({Piece(0, "a", "f", "{}"), Piece(0, "a", "f", "{\"x\":1}"),
                     Piece(0, "a", "f", "{\"x\":1}"), Piece(0, "other", "", "")}),
              ElementsAre("f{\"x\":1}"));
}

TEST(ToolCallsTest, ACallCutOffBeforeItsArgumentsIsDropped) {
  EXPECT_THAT(Calls({Piece(0, "a", "f", "{}"), Piece(1, "b", "g", "")}, "length"),
              ElementsAre("f{}"));
}

TEST(ReplyTest, AServerThatDoesNotStreamIsUnderstood) {
  EXPECT_EQ(Read({R"({"choices": [{"message": {"content": "hi"}}]})"})->content(), "hi");
  EXPECT_EQ(Read({R"({"type": "message", "content": [{"type": "text", "text": "hi"}]})"},
                 NewAnthropicReader)
                ->content(),
            "hi");
  EXPECT_THAT(Read({R"({"error": "no such model"})"}).status().ToString(),
              HasSubstr("no such model"));
  EXPECT_TRUE(absl::IsNotFound(Read({"<!doctype html>\n"}).status()));
}

TEST(ReplyTest, BytesThatAreNotUtf8AreReplaced) {
  EXPECT_EQ(Read({"data: {\"choices\":[{\"delta\":{\"content\":\"a\xFF\"}}]}\n\ndata: [DONE]\n\n"})
                ->content(),
            "a\uFFFD");
}

TEST(ReplyTest, WhatAProviderCanSendIsLimited) {
  const std::string mebibyte(1 << 20, 'x');
  std::vector<std::string> endless_line(17, mebibyte);
  endless_line.insert(endless_line.begin(), Chunk({{"content", "a"}}));
  EXPECT_THAT(Read(endless_line).status().ToString(), HasSubstr("one event of the reply is over"));
  EXPECT_THAT(Read(std::vector(17, Chunk({{"content", mebibyte}}))).status().ToString(),
              HasSubstr("over the limit of 16 MiB"));
  EXPECT_THAT(Read({"data: " + std::string(1000, '[') + "\n\n"}).status().ToString(),
              HasSubstr("nested deeper"));
  std::vector<std::string> calls(257);
  for (int i = 0; i < 257; ++i) calls[i] = Piece(i, "", "f", "{}");
  EXPECT_THAT(Calls(calls), ElementsAre(HasSubstr("more than 256 tool calls")));
}

TEST(FailureTest, VendorsWordingsAreToldApart) {
  using Code = absl::StatusCode;
  const std::vector<std::tuple<int, std::string, Code>> cases = {
      {400, R"({"error":{"message":"x","code":"context_length_exceeded"}})", Code::kOutOfRange},
      {400, R"({"error":{"message":"prompt is too long: 9 tokens > 8"}})", Code::kOutOfRange},
      {400, R"([{"error":{"message":"The input token count (9) exceeds"}}])", Code::kOutOfRange},
      {500, R"({"error":{"message":"exceeds the available context size"}})", Code::kOutOfRange},
      {413, "<html>too large</html>", Code::kOutOfRange},
      {400, R"({"error":{"message":"bad tool"},"request":"context length"})",
       Code::kInvalidArgument},
      {429, R"({"error":{"message":"x","type":"insufficient_quota"}})", Code::kPermissionDenied},
      {400, R"({"error":{"message":"Your credit balance is too low"}})", Code::kPermissionDenied},
      {429, R"({"error":{"message":"input token count per minute"}})", Code::kUnavailable},
      {529, R"({"error":{"type":"overloaded_error"}})", Code::kUnavailable},
      {0, R"({"error":{"message":"upstream","code":502}})", Code::kUnavailable},
      {0, R"({"error":{"message":"flagged","code":"400"}})", Code::kInvalidArgument},
      {401, "", Code::kUnauthenticated},
      {308, "", Code::kNotFound},
  };
  for (const auto& [status, body, code] : cases) {
    EXPECT_EQ(ProviderFailure(status, body).code(), code) << body;
  }
}

}  // namespace
}  // namespace tau
