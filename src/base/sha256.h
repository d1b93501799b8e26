#ifndef TAU_BASE_SHA256_H_
#define TAU_BASE_SHA256_H_

#include <string>

#include "base/text.h"

namespace tau {

// In lower case.
std::string Sha256Hex(string_view bytes);

}  // namespace tau

#endif  // TAU_BASE_SHA256_H_
