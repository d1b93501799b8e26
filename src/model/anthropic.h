#ifndef TAU_MODEL_ANTHROPIC_H_
#define TAU_MODEL_ANTHROPIC_H_

// Anthropic's Messages API.
//
// A reply with signed thinking must go back block for block. Its opaque fields are
// {"blocks": [...]}, which has each thinking block whole, and holds the place of the others:
// {"type": "text", "bytes": N} for the next N bytes of the content, and {"type": "tool_use"} for
// the next call.

#include <memory>
#include <string>

#include "config/provider_config.h"
#include "coordinator/model.h"
#include "model/reply_reader.h"

namespace tau {

std::string EncodeAnthropicRequest(const ModelRequest& request, const std::string& provider,
                                   const ModelConfig& model);

std::unique_ptr<ReplyReader> NewAnthropicReader(const ModelListener& listener);

}  // namespace tau

#endif  // TAU_MODEL_ANTHROPIC_H_
