#ifndef TAU_MODEL_OPENAI_CALLS_H_
#define TAU_MODEL_OPENAI_CALLS_H_

#include <deque>
#include <map>
#include <string>

#include "base/json.h"
#include "base/protos.h"

namespace tau {

// Joins the streamed pieces of one reply's tool calls. Servers leave out, repeat and reuse both the
// index and the id, so neither alone says which call a piece belongs to.
class ToolCallJoiner {
 public:
  // Takes one item of a delta's `tool_calls`. Returns about how many bytes it keeps.
  size_t Add(const Json& item);

  void MoveInto(api::Message& message);

 private:
  struct Piece {
    std::string index;
    std::string id;
    std::string name;
    std::string arguments;
  };
  struct Call {
    void Append(const std::string& text);
    // The arguments' outermost brace has closed.
    bool complete() const { return opened && depth == 0; }

    api::ToolCall call;
    bool opened = false;
    int depth = 0;
    bool in_string = false;
    bool escaped = false;
  };

  // Null when the piece starts a call.
  Call* OwnerOf(const Piece& piece);

  std::deque<Call> calls_;
  // The latest call with each.
  std::map<std::string, Call*> by_index_;
  std::map<std::string, Call*> by_id_;
};

}  // namespace tau

#endif  // TAU_MODEL_OPENAI_CALLS_H_
