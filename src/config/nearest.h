#ifndef TAU_CONFIG_NEAREST_H_
#define TAU_CONFIG_NEAREST_H_

#include <string>
#include <vector>

#include "base/text.h"

namespace tau {

// The name that `word` is most likely a slip for, or empty when none is close.
std::string NearestName(string_view word, const std::vector<std::string>& names);

// "; did you mean `name`?", or a full stop when no name is close.
std::string DidYouMean(string_view word, const std::vector<std::string>& names);

}  // namespace tau

#endif  // TAU_CONFIG_NEAREST_H_
