#ifndef TAU_BASE_LOG_H_
#define TAU_BASE_LOG_H_

#include <string>

#include "base/status.h"
#include "base/text.h"

namespace tau {

enum class LogLevel { kDebug, kInfo, kWarn, kError };

// Reads the level names that plugins use, in any case. An unknown one is kInfo.
LogLevel ParseLogLevel(string_view name);

// Sends the log to a file that rotates. Until then it goes to stderr.
absl::Status OpenLog(const std::string& path, bool also_stderr);

// Writes one line, `<time> <LEVEL> [<source>] <text>`, made printable. `source` is `taud` or a
// plugin's file name. Thread-safe. Never pass it a secret.
void Log(LogLevel level, string_view source, string_view text);

}  // namespace tau

#endif  // TAU_BASE_LOG_H_
