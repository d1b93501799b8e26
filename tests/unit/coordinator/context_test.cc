#include "coordinator/context.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "coordinator/chat_json.h"

namespace tau {
namespace {

using testing::ElementsAre;

api::Message Said(const std::string& role, const std::string& content) {
  api::Message message;
  message.set_role(role);
  message.set_content(content);
  return message;
}

// Calls and results draw on so few ids that they often repeat, match or miss.
api::Message AnyMessage() {
  const auto id = [] { return std::to_string(*rc::gen::inRange(0, 4)); };
  api::Message message = Said(*rc::gen::element<std::string>("user", "assistant", "tool"), "text");
  if (message.role() == "tool") message.set_tool_call_id(id());
  for (int n = message.role() == "assistant" ? *rc::gen::inRange(0, 3) : 0; n > 0; --n) {
    api::ToolCall& call = *message.add_tool_calls();
    call.set_id(id());
    call.set_name("read");
  }
  return message;
}

std::vector<std::string> Contents(const Context& context) {
  std::vector<std::string> contents;
  for (const auto& item : context) contents.push_back(item->message().content());
  return contents;
}

TEST(Context, AfterAnyEditEachCallIsDirectlyFollowedByItsOneResult) {
  EXPECT_TRUE(rc::check([] {
    Context history;
    for (int n = *rc::gen::inRange(0, 20); n > 0; --n) AddTo(history, AnyMessage());
    wire::EventResponse edit;
    for (int n = *rc::gen::inRange(0, 6); n > 0; --n)
      edit.add_remove_message_indices(*rc::gen::inRange(-3, 30));
    for (int n = *rc::gen::inRange(0, 4); n > 0; --n)
      edit.add_inject_messages(EncodeChatMessage(AnyMessage()));

    const Context sent = EditContext(PairToolResults(history), edit);
    for (size_t i = 0; i < sent.size();) {
      const api::Message& message = sent[i++]->message();
      RC_ASSERT(message.role() != "tool");
      for (const api::ToolCall& call : message.tool_calls()) {
        RC_ASSERT(i < sent.size());
        RC_ASSERT(sent[i]->message().role() == "tool");
        RC_ASSERT(sent[i]->message().tool_call_id() == call.id());
        ++i;
      }
    }
  }));
}

TEST(Context, AnInjectedResultTakesThePlaceOfARemovedOne) {
  api::Message call = Said("assistant", "calling");
  call.add_tool_calls()->set_id("1");
  api::Message result = Said("tool", "long");
  result.set_tool_call_id("1");
  Context context;
  for (const api::Message& message : {call, result, Said("user", "next")}) AddTo(context, message);

  wire::EventResponse edit;
  edit.add_remove_message_indices(1);
  edit.add_inject_messages(R"({"Role":"tool","CONTENT":"short","tool_call_id":"1","x":1})");
  EXPECT_THAT(Contents(EditContext(context, edit)), ElementsAre("calling", "short", "next"));
}

TEST(Context, TheLatestSummaryStandsForWhatItCovers) {
  Context history;
  const auto summary = [&](const std::string& text, int covers) {
    api::Message message = Said("user", text);
    message.set_summarizes(covers);
    AddTo(history, message);
  };
  for (const char* text : {"a", "b", "c"}) AddTo(history, Said("user", text));
  summary("of a", 1);
  AddTo(history, Said("user", "d"));
  summary("of a and b", 2);
  EXPECT_THAT(Contents(ActiveContext(history)), ElementsAre("of a and b", "c", "d"));
}

}  // namespace
}  // namespace tau
