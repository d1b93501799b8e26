#ifndef TAU_BASE_FILES_H_
#define TAU_BASE_FILES_H_

#include <sys/types.h>

#include <string>

#include "base/status.h"
#include "base/text.h"

namespace tau {

// "<action>: <what errno says>", with the code that fits errno. `action` names the thing.
absl::Status ErrnoError(string_view action);

// Reads a regular file. NotFound if there is none, ResourceExhausted if it is over `max_bytes`.
absl::StatusOr<std::string> ReadFile(const std::string& path, size_t max_bytes);

absl::Status WriteAll(int fd, string_view bytes);

// Replaces the file whole or not at all, and returns once it is on disk. A link is followed. An
// existing file keeps its permissions; a new one gets `mode`, less the umask.
absl::Status WriteFileAtomically(const std::string& path, string_view bytes, mode_t mode);

}  // namespace tau

#endif  // TAU_BASE_FILES_H_
