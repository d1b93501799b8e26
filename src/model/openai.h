#ifndef TAU_MODEL_OPENAI_H_
#define TAU_MODEL_OPENAI_H_

// The Chat Completions API, as OpenAI and the servers that imitate it speak it.

#include <memory>
#include <string>

#include "config/provider_config.h"
#include "coordinator/model.h"
#include "model/reply_reader.h"

namespace tau {

// In a message's opaque fields: the provider sent its reasoning under this very name.
inline constexpr char kReasoningContent[] = "reasoning_content";

std::string EncodeOpenAiRequest(const ModelRequest& request, const std::string& provider,
                                const ModelConfig& model);

std::unique_ptr<ReplyReader> NewOpenAiReader(const ModelListener& listener);

}  // namespace tau

#endif  // TAU_MODEL_OPENAI_H_
