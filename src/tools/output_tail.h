#ifndef TAU_TOOLS_OUTPUT_TAIL_H_
#define TAU_TOOLS_OUTPUT_TAIL_H_

#include <cstdint>
#include <string>

#include "base/text.h"

namespace tau {

// Keeps the end of a stream of any length, in bounded memory. Not thread-safe.
class OutputTail {
 public:
  struct Kept {
    // Valid UTF-8 that fits in a result. If the start is missing, its first line says so.
    std::string text;
    bool truncated = false;
  };

  void Append(string_view bytes);
  Kept Result() const;

  bool has_news() const { return total_bytes_ > seen_bytes_; }
  // What has come since the last call, as valid UTF-8; of a flood, only the end. Half a character
  // waits for its other half.
  std::string TakeNews();

 private:
  std::string buffer_;
  uint64_t total_bytes_ = 0;
  uint64_t seen_bytes_ = 0;
  // How many of the seen bytes are the start of an unfinished character.
  size_t held_bytes_ = 0;
};

}  // namespace tau

#endif  // TAU_TOOLS_OUTPUT_TAIL_H_
