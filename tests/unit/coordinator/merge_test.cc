#include "coordinator/merge.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/message_differencer.h>
#include <rapidcheck.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "coordinator/dispatcher.h"

namespace tau {
namespace {

using google::protobuf::util::MessageDifferencer;
using Responses = std::vector<wire::EventResponse>;

wire::EventResponse Parsed(const std::string& text) {
  wire::EventResponse response;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &response)) << text;
  return response;
}

Responses AnyResponses() {
  const auto word = [] { return *rc::gen::element<std::string>("", "a", "b", "c"); };
  Responses responses(*rc::gen::inRange(1, 7));
  for (wire::EventResponse& response : responses) {
    response.set_inject_system_prompt(word());
    response.set_modified_model_id(word());
    response.set_modified_tool_arguments(word());
    response.set_modified_tool_result(word());
    response.set_block_tool_execution(*rc::gen::arbitrary<bool>());
    response.set_block_reason(word());
    response.set_suppress_default(*rc::gen::inRange(0, 8) == 0);
    response.add_remove_message_indices(*rc::gen::inRange(0, 5));
    response.add_inject_messages(R"({"role":"user","content":")" + word() + "\"}");
    (*response.mutable_add_headers())[*rc::gen::element<std::string>("X-A", "x-a", "X-B")] = word();
  }
  return responses;
}

// Holds its hook's reply until the test lets it go.
class HeldPlugin : public Plugin {
 public:
  explicit HeldPlugin(std::function<void(HookDone)> on_hook) : on_hook_(std::move(on_hook)) {}

  std::shared_ptr<const PluginInfo> info() const override {
    return std::make_shared<PluginInfo>(PluginInfo{.capabilities = {"events"}});
  }
  void Hook(EventPtr, CallContext, HookDone done) override { on_hook_(std::move(done)); }
  void Post(EventPtr) override {}
  void PostDelta(const std::string&, string_view, string_view, bool) override {}
  absl::StatusOr<wire::RunToolResponse> RunTool(const wire::RunToolRequest&,
                                                const CallContext&) override {
    return Unused();
  }
  absl::StatusOr<wire::RunCommandResponse> RunCommand(const wire::RunCommandRequest&,
                                                      const CallContext&) override {
    return Unused();
  }
  absl::StatusOr<wire::RenderResponse> Render(const wire::RenderRequest&,
                                              const CallContext&) override {
    return Unused();
  }
  absl::StatusOr<wire::UiInputResponse> HandleUiInput(const wire::UiInput&,
                                                      const CallContext&) override {
    return Unused();
  }

 private:
  static absl::Status Unused() { return absl::UnimplementedError("not a hook"); }

  std::function<void(HookDone)> on_hook_;
};

// Sends one hook through the dispatcher, with the replies arriving in the order `arrival`.
wire::EventResponse Dispatched(const Responses& responses, const std::vector<size_t>& arrival) {
  std::vector<Plugin::HookDone> asked;
  const auto on_hook = [&](Plugin::HookDone done) {
    asked.push_back(std::move(done));
    if (asked.size() < responses.size()) return;
    for (const size_t i : arrival) {
      wire::HandleEventResponse reply;
      *reply.mutable_response() = responses[i];
      asked[i](reply);
    }
  };
  PluginList plugins(responses.size());
  std::ranges::generate(plugins, [&] { return std::make_shared<HeldPlugin>(on_hook); });
  const Dispatcher dispatcher([&] { return plugins; }, "session", [](const api::Notice&) {}, {});
  Responses vetted;
  for (const HookReply& reply : dispatcher.AskAll("before_llm_call", [](auto&) {}))
    vetted.push_back(reply.response());
  return MergeResponses(vetted);
}

TEST(Merge, AnyOrderOfArrivalGivesTheSameResult) {
  EXPECT_TRUE(rc::check([](unsigned seed) {
    const Responses responses = AnyResponses();
    std::vector<size_t> arrival(responses.size());
    std::iota(arrival.begin(), arrival.end(), 0);
    const wire::EventResponse in_load_order = Dispatched(responses, arrival);
    RC_ASSERT(std::cmp_equal(in_load_order.inject_messages_size(), responses.size()));
    std::ranges::shuffle(arrival, std::mt19937(seed));
    RC_ASSERT(MessageDifferencer::Equals(Dispatched(responses, arrival), in_load_order));
  }));
}

TEST(Merge, AnEmptyReplyChangesNothing) {
  EXPECT_TRUE(rc::check([] {
    Responses responses = AnyResponses();
    const wire::EventResponse without = MergeResponses(responses);
    responses.emplace(responses.begin() + *rc::gen::inRange<size_t>(0, responses.size() + 1));
    RC_ASSERT(MessageDifferencer::Equals(MergeResponses(responses), without));
  }));
}

TEST(Merge, MergingInTwoGroupsGivesTheSameResult) {
  EXPECT_TRUE(rc::check([] {
    const Responses responses = AnyResponses();
    const size_t split = *rc::gen::inRange<size_t>(0, responses.size());
    const Responses groups = {MergeResponses(std::span(responses).first(split)),
                              MergeResponses(std::span(responses).subspan(split))};
    RC_ASSERT(MessageDifferencer::Equals(MergeResponses(groups), MergeResponses(responses)));
  }));
}

TEST(Merge, FollowsEachFieldsRule) {
  const Responses responses = {
      Parsed(R"(inject_system_prompt: "one" block_reason: "no block" modified_model_id: "m1"
                add_headers { key: "X-Team" value: "1" } remove_message_indices: 4)"),
      Parsed(R"(block_tool_execution: true block_reason: "first" modified_tool_result: "r1"
                suppress_default: true modified_model_id: "m2")"),
      Parsed(R"(inject_system_prompt: "two" block_tool_execution: true block_reason: "second"
                add_headers { key: "x-team" value: "2" } remove_message_indices: 0)")};
  const wire::EventResponse merged = MergeResponses(responses);
  EXPECT_TRUE(MessageDifferencer::Equals(merged, Parsed(R"(
      inject_system_prompt: "one\ntwo" block_tool_execution: true block_reason: "first"
      modified_tool_result: "r1" modified_model_id: "m2" suppress_default: true
      add_headers { key: "x-team" value: "2" } remove_message_indices: [4, 0])")))
      << merged.DebugString();
}

TEST(Vet, ClearsWhatTheEventDoesNotHeedAndWhatCannotBeSent) {
  wire::EventResponse response = Parsed(R"(
      block_tool_execution: true inject_messages: ["{\"role\":\"user\"}", "junk"]
      add_headers { key: "X-Fine" value: "1" } add_headers { key: "X-Split" value: "a\r\nb: c" })");
  EXPECT_THAT(VetResponse("before_llm_call", response),
              testing::ElementsAre(testing::Field(&Refusal::field, "block_tool_execution"),
                                   testing::Field(&Refusal::field, "inject_messages"),
                                   testing::Field(&Refusal::field, "add_headers")));
  EXPECT_TRUE(MessageDifferencer::Equals(response, Parsed(R"(
      inject_messages: "{\"role\":\"user\"}" add_headers { key: "X-Fine" value: "1" })")));
}

}  // namespace
}  // namespace tau
