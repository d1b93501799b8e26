#ifndef TAU_CLI_CHAT_FRAME_H_
#define TAU_CLI_CHAT_FRAME_H_

#include <optional>
#include <utility>

#include "render/layout.h"
#include "render/line.h"

namespace tau::cli {

struct Cursor {
  int row = 0;
  int column = 0;
  bool operator==(const Cursor&) const = default;
};

// Lines to show, and where among them the user types, if anywhere.
struct Frame {
  void Add(render::Lines more) { render::Append(lines, std::move(more)); }
  void Add(Frame below) {
    if (below.cursor) cursor = {height() + below.cursor->row, below.cursor->column};
    Add(std::move(below.lines));
  }
  int height() const { return static_cast<int>(lines.size()); }

  render::Lines lines;
  std::optional<Cursor> cursor;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_FRAME_H_
