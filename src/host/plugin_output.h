#ifndef TAU_HOST_PLUGIN_OUTPUT_H_
#define TAU_HOST_PLUGIN_OUTPUT_H_

#include <array>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/text.h"
#include "broker/plugin_log.h"

namespace tau {

// Turns what a plugin process prints into log lines, in bounded memory, and remembers the last of
// them for error messages. Thread-safe.
class PluginOutput {
 public:
  // After its handshake, a Go plugin forwards its output over gRPC.
  enum Stream { kStdout, kStderr, kForwardedStdout, kForwardedStderr, kStreams };

  explicit PluginOutput(std::shared_ptr<PluginLog> log) : log_(std::move(log)) {}

  // Returns the handshake, if these bytes complete it.
  std::optional<std::string> Add(Stream stream, string_view bytes);
  // Logs the lines that have no end yet.
  void Flush();

  // The last lines, and the one that began a panic. Empty if nothing was printed.
  std::string LastWords() const;

 private:
  void Record(string_view line);

  const std::shared_ptr<PluginLog> log_;
  mutable std::mutex mu_;
  std::array<std::string, kStreams> partial_;
  bool handshake_seen_ = false;
  std::deque<std::string> last_lines_;
  // Set once it has left `last_lines_`.
  std::string panic_;
};

struct LeveledLine {
  LogLevel level = LogLevel::kInfo;
  std::string text;
};

// Understands hclog's JSON, and prefixes such as `[WARN]`.
LeveledLine ReadLogLine(string_view line);

}  // namespace tau

#endif  // TAU_HOST_PLUGIN_OUTPUT_H_
