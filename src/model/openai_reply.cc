#include "model/failure.h"
#include "model/openai.h"
#include "model/openai_calls.h"

namespace tau {
namespace {

class OpenAiReader : public ReplyReader {
 public:
  using ReplyReader::ReplyReader;

 private:
  absl::Status OnEvent(const Json& event) override {
    ReadUsage(Member(event, "usage"));
    ReadUsage(Member(Member(event, "x_groq"), "usage"));
    const Json& choices = Member(event, "choices");
    if (!choices.is_array() || choices.empty()) return absl::OkStatus();
    const Json& choice = choices.front();
    const Json& delta = Member(choice, "delta");
    ReadDelta(delta.is_object() ? delta : Member(choice, "message"));

    const std::string reason = StringMember(choice, "finish_reason");
    if (Member(choice, "error").is_object()) return ProviderFailure(0, DumpJson(choice));
    if (reason == "error" || reason == "insufficient_system_resource") {
      return absl::UnavailableError("the server broke off the reply (" + reason + ").");
    }
    if (!reason.empty()) SetFinishReason(reason == "model_length" ? "length" : reason);
    return absl::OkStatus();
  }

  void Assemble(api::Message& message) override {
    calls_.MoveInto(message);
    if (!opaque_.empty()) message.set_opaque_json(DumpJson(opaque_));
  }

  void ReadUsage(const Json& counts) {
    if (!counts.is_object()) return;
    api::Usage& all = usage();
    const Json& details = Member(counts, "prompt_tokens_details");
    all.set_prompt_tokens(CountOr(Member(counts, "prompt_tokens"), all.prompt_tokens()));
    all.set_completion_tokens(
        CountOr(Member(counts, "completion_tokens"), all.completion_tokens()));
    all.set_total_tokens(CountOr(Member(counts, "total_tokens"), all.total_tokens()));
    all.set_cached_tokens(
        CountOr(Member(details, "cached_tokens"),
                CountOr(Member(counts, "prompt_cache_hit_tokens"), all.cached_tokens())));
    all.set_cache_creation_tokens(
        CountOr(Member(details, "cache_write_tokens"), all.cache_creation_tokens()));
  }

  void ReadDelta(const Json& delta) {
    // A server that fills both names gives the same text in each.
    if (const std::string text = StringMember(delta, kReasoningContent); !text.empty()) {
      opaque_[kReasoningContent] = true;
      AddReasoning(text);
    } else {
      AddReasoning(StringMember(delta, "reasoning"));
    }
    ReadContent(Member(delta, "content"), /*thinking=*/false);
    AddText(StringMember(delta, "refusal"));
    if (const Json& calls = Member(delta, "tool_calls"); calls.is_array()) {
      for (const Json& item : calls) Keep(calls_.Add(item));
    }
    if (const Json& details = Member(delta, "reasoning_details"); details.is_array()) {
      for (const Json& detail : details) AddReasoningDetail(detail);
    }
    if (const Json& extra = Member(delta, "extra_content"); !extra.is_null()) {
      opaque_["extra_content"] = extra;
    }
  }

  // Content is a string, or a list of parts that hold text or thinking.
  void ReadContent(const Json& content, bool thinking) {
    if (content.is_string()) {
      const auto& text = content.get_ref<const std::string&>();
      thinking ? AddReasoning(text) : AddText(text);
    } else if (content.is_array()) {
      for (const Json& part : content) {
        ReadContent(Member(part, "thinking"), /*thinking=*/true);
        ReadContent(Member(part, "text"), thinking || Member(part, "type") == "thinking");
      }
    }
  }

  // OpenRouter streams a block of text in pieces, with its signature in the last.
  void AddReasoningDetail(const Json& piece) {
    if (!piece.is_object()) return;
    Json& details = opaque_["reasoning_details"];
    const Json& type = Member(piece, "type");
    const bool continues = (type == "reasoning.text" || type == "reasoning.summary") &&
                           !details.empty() && Member(details.back(), "type") == type &&
                           Member(details.back(), "index") == Member(piece, "index") &&
                           StringMember(details.back(), "signature").empty();
    if (!continues) {
      Keep(sizeof(Json::object_t) + DumpJson(piece).size());
      details.push_back(piece);
      return;
    }
    for (const auto& [key, value] : piece.get_ref<const Json::object_t&>()) {
      Json& kept = details.back()[key];
      if ((key == "text" || key == "summary") && kept.is_string() && value.is_string()) {
        Keep(value.get_ref<const std::string&>().size());
        kept.get_ref<std::string&>() += value.get_ref<const std::string&>();
      } else if (kept.is_null() || (kept.is_string() && kept.get_ref<std::string&>().empty())) {
        Keep(key.size() + DumpJson(value).size());
        kept = value;
      }
    }
  }

  ToolCallJoiner calls_;
  Json opaque_ = Json::object();
};

}  // namespace

std::unique_ptr<ReplyReader> NewOpenAiReader(const ModelListener& listener) {
  return std::make_unique<OpenAiReader>(listener);
}

}  // namespace tau
