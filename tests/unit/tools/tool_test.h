#ifndef TAU_TESTS_UNIT_TOOLS_TOOL_TEST_H_
#define TAU_TESTS_UNIT_TOOLS_TOOL_TEST_H_

#include <gmock/gmock.h>

#include <algorithm>

#include "../support/scratch_dir.h"
#include "base/json.h"
#include "tools/builtins.h"
#include "tools/schema.h"

namespace tau {

// Runs built-in tools in a scratch directory.
class ToolTest : public testing::Test {
 protected:
  // Also checks what holds for every call: it fits the schema, and its result fits the limits.
  wire::RunToolResponse Call(const BuiltinTool& tool, const Json& arguments) {
    EXPECT_EQ(CheckArguments(tool.definition.input_schema(), arguments.dump()), absl::OkStatus());
    wire::RunToolResponse result =
        tool.run(arguments.dump(), {workplace, plugins, stop.get_token(), on_output});
    EXPECT_LE(result.content().size(), kMaxResultBytes);
    EXPECT_LT(std::ranges::count(result.content(), '\n'), kMaxResultLines);
    return result;
  }

  std::string Succeeds(const BuiltinTool& tool, const Json& arguments) {
    const wire::RunToolResponse result = Call(tool, arguments);
    EXPECT_FALSE(result.is_error()) << result.content();
    return result.content();
  }

  std::string Fails(const BuiltinTool& tool, const Json& arguments) {
    const wire::RunToolResponse result = Call(tool, arguments);
    EXPECT_TRUE(result.is_error()) << result.content();
    return result.content();
  }

  ScratchDir dir;
  Workplace workplace{.cwd = dir.path(), .environment = Environment::OfThisProcess()};
  PluginList plugins;
  std::stop_source stop;
  std::function<void(string_view)> on_output;
};

}  // namespace tau

#endif  // TAU_TESTS_UNIT_TOOLS_TOOL_TEST_H_
