#ifndef TAU_PROCESS_PARENT_H_
#define TAU_PROCESS_PARENT_H_

#include <fcntl.h>
#include <sys/types.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <string>

#include "base/unique_fd.h"

namespace tau {

// The parent of a process, or 0 if it has gone.
inline pid_t ParentOf(pid_t pid) {
  const UniqueFd file(open(("/proc/" + std::to_string(pid) + "/stat").c_str(), O_CLOEXEC));
  std::array<char, 256> line{};
  if (!file || read(file.get(), line.data(), line.size() - 1) <= 0) return 0;
  // The line starts `pid (name) S ppid`, and the name may hold anything.
  const char* name_end = std::strrchr(line.data(), ')');
  return name_end == nullptr ? 0 : std::strtol(name_end + std::strlen(") S"), nullptr, 10);
}

}  // namespace tau

#endif  // TAU_PROCESS_PARENT_H_
