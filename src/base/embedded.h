#ifndef TAU_BASE_EMBEDDED_H_
#define TAU_BASE_EMBEDDED_H_

#include <span>

#include "base/text.h"

namespace tau {

// A file that the build compiled in, with tau_embed.
struct EmbeddedFile {
  string_view path;
  string_view content;
};

}  // namespace tau

#endif  // TAU_BASE_EMBEDDED_H_
