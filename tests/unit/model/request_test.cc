#include <gmock/gmock.h>

#include <set>

#include "model/anthropic.h"
#include "model/openai.h"

namespace tau {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class RequestTest : public testing::Test {
 protected:
  api::Message& Add(const std::string& role, const std::string& content, int turn = 1) {
    const auto message = std::make_shared<api::Message>();
    message->set_role(role);
    message->set_content(content);
    message->set_turn(turn);
    request.messages.push_back(message);
    return *message;
  }

  void AddCallAndResult(const std::string& id, const std::string& arguments = "{}") {
    api::ToolCall& call = *Add("assistant", "").add_tool_calls();
    call.set_id(id);
    call.set_name("f");
    call.set_arguments(arguments);
    Add("tool", "result").set_tool_call_id(id);
  }

  Json OpenAi() const { return Json::parse(EncodeOpenAiRequest(request, "p", model)); }
  Json Anthropic() const { return Json::parse(EncodeAnthropicRequest(request, "p", model)); }

  static std::vector<std::string> Roles(const Json& body) {
    std::vector<std::string> roles;
    for (const Json& message : body["messages"]) roles.push_back(message["role"]);
    return roles;
  }

  ModelRequest request{.system_prompt = "rules"};
  ModelConfig model{.id = "claude-sonnet-4-6"};
};

TEST_F(RequestTest, ASchemaKeepsTheOrderOfItsKeys) {
  api::Tool tool;
  tool.set_input_schema(R"({"type":"object","properties":{"z":{},"a":{}}})");
  request.tools = std::make_shared<std::vector<api::Tool>>(2, tool);
  Add("user", "hi");
  EXPECT_THAT(EncodeOpenAiRequest(request, "p", model), HasSubstr(tool.input_schema()));
  EXPECT_THAT(EncodeAnthropicRequest(request, "p", model), HasSubstr(tool.input_schema()));
}

TEST_F(RequestTest, ASchemaGetsWhatProvidersInsistOn) {
  std::vector<api::Tool> tools(2);
  tools[0].set_input_schema("{}");
  tools[1].set_input_schema(R"({"properties":{"a":{"anyOf":[{"type":["array","null"]}]}}})");
  request.tools = std::make_shared<std::vector<api::Tool>>(tools);
  EXPECT_EQ(OpenAi()["tools"][0]["function"]["parameters"].dump(),
            R"({"properties":{},"type":"object"})");
  EXPECT_EQ(Anthropic()["tools"][1]["input_schema"]["properties"]["a"]["anyOf"][0]["items"],
            Json::object());
}

TEST_F(RequestTest, ExtraBodyAddsReplacesAndRemovesButLeavesTheMessages) {
  model.max_tokens = 5;
  model.compat.extra_body = R"({"max_completion_tokens":9,"stream_options":null,"messages":[]})";
  Add("user", "hi");
  Json body = OpenAi();
  EXPECT_EQ(body["max_completion_tokens"], 9);
  EXPECT_FALSE(body.contains("max_tokens") || body.contains("stream_options"));
  EXPECT_THAT(Roles(body), ElementsAre("system", "user"));
}

TEST_F(RequestTest, StrictRolesAreKept) {
  model.compat.requires_strict_roles = true;
  Add("user", "hi");
  AddCallAndResult("a");
  Add("system", "injected");
  EXPECT_THAT(Roles(OpenAi()),
              ElementsAre("system", "user", "assistant", "tool", "assistant", "user"));
}

TEST_F(RequestTest, AnEmptyReplyInTheHistoryIsLeftOut) {
  Add("user", "one");
  Add("assistant", "");
  Add("user", "two");
  EXPECT_THAT(Roles(OpenAi()), ElementsAre("system", "user", "user"));
  EXPECT_THAT(Roles(Anthropic()), ElementsAre("user"));
}

TEST_F(RequestTest, AnthropicTurnsStartAndEndWithTheUser) {
  Add("assistant", "first");
  Add("system", "injected");
  Add("user", " \n");
  Add("assistant", "last");
  EXPECT_THAT(Roles(Anthropic()), ElementsAre("user", "assistant", "user", "assistant", "user"));
}

TEST_F(RequestTest, AnthropicGetsLegalIdsNoneTwiceAndObjectsForInput) {
  Add("user", "hi");
  AddCallAndResult("call_0");
  AddCallAndResult("call_0", "{\"cut");
  AddCallAndResult("functions.f:0", "[]");
  const Json turns = Anthropic()["messages"];
  std::set<std::string> ids;
  for (const int turn : {1, 3, 5}) {
    const Json& call = turns[turn]["content"][0];
    EXPECT_THAT(call["id"].get<std::string>(), testing::MatchesRegex("[a-z0-9_]+"));
    EXPECT_TRUE(ids.insert(call["id"]).second);
    EXPECT_TRUE(call["input"].is_object());
    EXPECT_EQ(turns[turn + 1]["content"][0]["tool_use_id"], call["id"]);
  }
}

TEST_F(RequestTest, TheCacheIsMarkedAtTheEndOfTheHistoryAndOfTheRequest) {
  Add("user", "older");
  Add("user", "stored");
  Add("user", "injected", /*turn=*/0);
  Add("user", "injected last", /*turn=*/0);
  const Json body = Anthropic();
  std::vector<std::string> marked;
  for (const Json& block : body["messages"][0]["content"]) {
    if (block.contains("cache_control")) marked.push_back(block["text"]);
  }
  EXPECT_THAT(marked, ElementsAre("stored", "injected last"));
  model.compat.supports_prompt_caching = false;
  EXPECT_THAT(Anthropic().dump(), testing::Not(HasSubstr("cache_control")));
}

TEST_F(RequestTest, EffortBecomesTheKindOfThinkingThatTheModelTakes) {
  model.reasoning_effort = "high";
  model.temperature = 0.2;
  EXPECT_EQ(Anthropic()["thinking"]["type"], "adaptive");
  EXPECT_EQ(Anthropic()["output_config"]["effort"], "high");
  EXPECT_FALSE(Anthropic().contains("temperature"));
  model.id = "claude-haiku-4-5";
  EXPECT_LT(Anthropic()["thinking"]["budget_tokens"], Anthropic()["max_tokens"]);
  model.max_tokens = 4096;
  EXPECT_EQ(Anthropic()["thinking"]["budget_tokens"], 2048);
  model.max_tokens = 1000;
  EXPECT_FALSE(Anthropic().contains("thinking"));
}

}  // namespace
}  // namespace tau
