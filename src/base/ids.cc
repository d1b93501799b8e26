#include "base/ids.h"

#include <unistd.h>

#include <cstdlib>

#include "absl/strings/escaping.h"

namespace tau {

std::string RandomHex(size_t bytes) {
  std::string random(bytes, '\0');
  if (getentropy(random.data(), bytes) != 0) std::abort();
  return absl::BytesToHexString(random);
}

std::string NewUuid() {
  std::string id = RandomHex(18);
  id[8] = id[13] = id[18] = id[23] = '-';
  id[14] = '4';
  id[19] = "89ab"[id[19] % 4];
  return id;
}

std::string NewCallId() { return "call_" + RandomHex(12); }

std::string Timestamp(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", time, absl::UTCTimeZone());
}

}  // namespace tau
