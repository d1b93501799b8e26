#include <map>

#include "model/anthropic.h"

namespace tau {
namespace {

std::string FinishReasonOf(const std::string& stop_reason) {
  if (stop_reason == "end_turn" || stop_reason == "stop_sequence") return "stop";
  if (stop_reason == "max_tokens" || stop_reason == "model_context_window_exceeded")
    return "length";
  return stop_reason == "tool_use" ? "tool_calls" : stop_reason;
}

class AnthropicReader : public ReplyReader {
 public:
  using ReplyReader::ReplyReader;

 private:
  struct Block {
    // As content_block_start gave it.
    Json start;
    // The thinking, or the arguments of a call.
    std::string streamed;
    std::string signature;
    size_t text_bytes = 0;
  };

  absl::Status OnEvent(const Json& event) override {
    const std::string type = StringMember(event, "type");
    const int index = CountOr(Member(event, "index"), 0);
    if (type == "content_block_delta") {
      ReadDelta(BlockAt(index), Member(event, "delta"));
    } else if (type == "content_block_start") {
      StartBlock(index, Member(event, "content_block"));
    } else if (type == "message_start" || type == "message") {
      ReadMessage(type == "message" ? event : Member(event, "message"));
    } else if (type == "message_delta") {
      ReadMessage(Member(event, "delta"));
      ReadUsage(Member(event, "usage"));
    } else if (type == "message_stop") {
      End();
    }
    return absl::OkStatus();
  }

  void Assemble(api::Message& message) override {
    Json layout = Json::array();
    bool signed_thinking = false;
    for (auto& [index, block] : blocks_) {
      const std::string type = StringMember(block.start, "type");
      if (type == "tool_use") {
        AddCall(block, message);
        layout.push_back({{"type", type}});
      } else if (type == "redacted_thinking") {
        layout.push_back(std::move(block.start));
        signed_thinking = true;
      } else if (type == "thinking" && !block.signature.empty()) {
        layout.push_back(
            {{"type", type}, {"thinking", block.streamed}, {"signature", block.signature}});
        signed_thinking = true;
      } else if (block.text_bytes > 0) {
        layout.push_back({{"type", "text"}, {"bytes", block.text_bytes}});
      }
    }
    if (signed_thinking) message.set_opaque_json(DumpJson({{"blocks", std::move(layout)}}));
  }

  static void AddCall(Block& block, api::Message& message) {
    api::ToolCall& call = *message.add_tool_calls();
    call.set_id(StringMember(block.start, "id"));
    call.set_name(StringMember(block.start, "name"));
    // Anthropic opens with an empty input and streams the rest; some servers give it all at once.
    const Json& input = Member(block.start, "input");
    if (!block.streamed.empty()) {
      call.set_arguments(std::move(block.streamed));
    } else if (!input.empty()) {
      call.set_arguments(input.is_string() ? input.get<std::string>() : DumpJson(input));
    }
  }

  void ReadMessage(const Json& message) {
    if (const Json& content = Member(message, "content"); content.is_array()) {
      for (const Json& block : content) StartBlock(static_cast<int>(blocks_.size()), block);
    }
    if (const std::string reason = StringMember(message, "stop_reason"); !reason.empty()) {
      SetFinishReason(FinishReasonOf(reason));
    }
    ReadUsage(Member(message, "usage"));
  }

  Block& BlockAt(int index) {
    const auto [block, added] = blocks_.try_emplace(index);
    if (added) Keep(sizeof(Block));
    return block->second;
  }

  void StartBlock(int index, const Json& start) {
    Keep(DumpJson(start).size());
    Block& block = BlockAt(index);
    block.start = start;
    ReadDelta(block, start);
  }

  void ReadDelta(Block& block, const Json& delta) {
    const std::string text = StringMember(delta, "text");
    const std::string thinking = StringMember(delta, "thinking");
    const std::string arguments = StringMember(delta, "partial_json");
    const std::string signature = StringMember(delta, "signature");
    AddText(text);
    AddReasoning(thinking);
    block.text_bytes += text.size();
    block.streamed.append(thinking).append(arguments);
    block.signature += signature;
    Keep(arguments.size() + signature.size());
  }

  // Each count is a running total, and the input leaves out what the cache served or took.
  void ReadUsage(const Json& counts) {
    if (!counts.is_object()) return;
    api::Usage& all = usage();
    uncached_tokens_ = CountOr(Member(counts, "input_tokens"), uncached_tokens_);
    all.set_completion_tokens(CountOr(Member(counts, "output_tokens"), all.completion_tokens()));
    all.set_cached_tokens(CountOr(Member(counts, "cache_read_input_tokens"), all.cached_tokens()));
    all.set_cache_creation_tokens(
        CountOr(Member(counts, "cache_creation_input_tokens"), all.cache_creation_tokens()));
    all.set_prompt_tokens(uncached_tokens_ + all.cached_tokens() + all.cache_creation_tokens());
  }

  std::map<int, Block> blocks_;
  int uncached_tokens_ = 0;
};

}  // namespace

std::unique_ptr<ReplyReader> NewAnthropicReader(const ModelListener& listener) {
  return std::make_unique<AnthropicReader>(listener);
}

}  // namespace tau
