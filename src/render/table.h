#ifndef TAU_RENDER_TABLE_H_
#define TAU_RENDER_TABLE_H_

#include <vector>

#include "render/line.h"

namespace tau::render {

// Rows of cells in aligned columns. Rows may differ in length.
struct Table {
  using Row = std::vector<Line>;

  // Where the table is too wide, the widest columns give way and their cells wrap. Where even that
  // leaves too little room, each row becomes a list.
  Lines Render(int width) const;

  // Shown in bold.
  Row header;
  std::vector<Row> rows;
  // Draw a line under the header.
  bool rule = false;
  // Columns past the end of this are aligned left.
  std::vector<bool> align_right;
};

// Shrinks the largest of `wanted` first, but none to 0, until their sum is at most `available`.
std::vector<int> ShareSpace(std::vector<int> wanted, int available);

}  // namespace tau::render

#endif  // TAU_RENDER_TABLE_H_
