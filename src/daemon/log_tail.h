#ifndef TAU_DAEMON_LOG_TAIL_H_
#define TAU_DAEMON_LOG_TAIL_H_

#include <string>
#include <vector>

namespace tau {

// The last `count` lines of the log, reaching back into the file that it last rotated to. With
// `sources`, only lines from one of them count.
std::string TailOfLog(const std::string& path, const std::vector<std::string>& sources,
                      size_t count);

}  // namespace tau

#endif  // TAU_DAEMON_LOG_TAIL_H_
