#ifndef TAU_BASE_IDS_H_
#define TAU_BASE_IDS_H_

#include <cstddef>
#include <string>

#include "absl/time/clock.h"

namespace tau {

// `bytes` random bytes from the kernel, as hex. Fit for a secret. At most 256 bytes.
std::string RandomHex(size_t bytes);

// A version 4 UUID.
std::string NewUuid();

// For a tool call that came with none.
std::string NewCallId();

// In RFC 3339, in UTC, to the millisecond. Such strings sort by time.
std::string Timestamp(absl::Time time = absl::Now());

}  // namespace tau

#endif  // TAU_BASE_IDS_H_
