#ifndef TAU_SDK_SRC_DIALECT_H_
#define TAU_SDK_SRC_DIALECT_H_

// The SDK speaks protocol 1, which every host can load. Beside the package name in method paths, it
// differs from our .proto files only in how a status widget's states are numbered.

#include "tau/sdk/view.h"

namespace tau::sdk {

namespace v1 = plugin::v1;

// The largest message that a plugin takes from its host.
inline constexpr int kMaxMessageBytes = 256 << 20;

View InProtocol1(View view);

}  // namespace tau::sdk

#endif  // TAU_SDK_SRC_DIALECT_H_
