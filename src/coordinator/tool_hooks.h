#ifndef TAU_COORDINATOR_TOOL_HOOKS_H_
#define TAU_COORDINATOR_TOOL_HOOKS_H_

// The two hooks that go from plugin to plugin, each seeing the rewrites before it.

#include <optional>
#include <string>

#include "coordinator/step.h"

namespace tau {

// A tool call on its way through the hooks.
struct JudgedCall {
  std::string id;
  // As the tool declared it.
  std::string name;
  std::string arguments;

  // Names the call in a dialog.
  std::string Label() const;
  void FillCallEvent(wire::HandleEventRequest& event) const;
  void FillResultEvent(const wire::RunToolResponse& result, absl::Duration took,
                       wire::HandleEventRequest& event) const;
};

// Runs before_tool_exec. Unless it returns a block, or the step was cancelled, every listener has
// seen or written `call.arguments` as they now are.
std::optional<api::Block> JudgeCall(const Step& step, JudgedCall& call);

// Runs after_tool_exec. If it returns a block, or the step was cancelled, `result` must be dropped.
std::optional<api::Block> JudgeResult(const Step& step, const JudgedCall& call, absl::Duration took,
                                      wire::RunToolResponse& result);

// Makes a result valid UTF-8 and cuts it to size, with a note that says so. A second cut changes
// nothing.
std::string CutResult(string_view text);

}  // namespace tau

#endif  // TAU_COORDINATOR_TOOL_HOOKS_H_
