#ifndef TAU_CLI_CHAT_COMPLETION_H_
#define TAU_CLI_CHAT_COMPLETION_H_

#include <string>
#include <vector>

#include "base/protos.h"
#include "base/text.h"
#include "render/line.h"

namespace tau::cli {

struct Completion {
  // The whole command, as in `/hello panel`.
  std::string text;
  std::string arguments;
  std::string description;
};

// The commands or subcommands that `typed` may be the start of. An exact match comes first.
std::vector<Completion> Complete(const google::protobuf::RepeatedPtrField<wire::Command>& commands,
                                 string_view typed);

// At most `max_rows` of `items`, around the selected one, which is marked. It may be -1.
render::Lines MenuLines(const render::Lines& items, int selected, int width, int max_rows);

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_COMPLETION_H_
