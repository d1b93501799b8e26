#ifndef TAU_COORDINATOR_TOOL_CALL_H_
#define TAU_COORDINATOR_TOOL_CALL_H_

#include <functional>

#include "coordinator/step.h"

namespace tau {

// The one path of every tool call: events, hooks, the tool, hooks again. Blocks. Whatever happens,
// it returns the call's result as a tool message, which has not been stored yet.
api::Message RunToolCall(const Step& step, const api::ToolCall& call);

// Runs a reply's calls concurrently, but the sequential ones one after another. `commit` gets the
// results in call order, one at a time. The first error that it returns is returned.
absl::Status RunToolCalls(const Step& step, const api::Message& reply,
                          const std::function<absl::Status(api::Message)>& commit);

// Shows a running tool's progress to frontends, and to plugins that ask for it.
void PublishProgress(Feed& feed, const Dispatcher& dispatcher, api::ToolProgress progress,
                     const std::string& details_json);

// Asks a plugin to draw something. Empty if that fails.
wire::Rendering Draw(const Dispatcher& dispatcher, Plugin& plugin,
                     const wire::RenderRequest& request);

}  // namespace tau

#endif  // TAU_COORDINATOR_TOOL_CALL_H_
