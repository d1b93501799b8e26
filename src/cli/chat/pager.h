#ifndef TAU_CLI_CHAT_PAGER_H_
#define TAU_CLI_CHAT_PAGER_H_

#include <deque>
#include <vector>

#include "cli/chat/keys.h"
#include "cli/chat/scrollback.h"

namespace tau::cli {

// The whole transcript as it stood when the pager opened, with everything expanded. It starts at
// the end, and draws an entry only once the user has scrolled to it.
class Pager {
 public:
  explicit Pager(std::vector<Scrollback::Entry> entries) : entries_(std::move(entries)) {}

  // False if the key closes the pager.
  bool Handle(const Key& key);
  Frame Draw(TerminalSize size);

 private:
  const std::vector<Scrollback::Entry> entries_;
  // The lines of the entries from `first_drawn_` on, at `width_`.
  std::deque<render::Line> lines_;
  size_t first_drawn_ = 0;
  int width_ = 0;
  int page_ = 1;
  // How many lines lie below the last one shown.
  int64_t below_ = 0;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_PAGER_H_
