#ifndef TAU_CLI_CHAT_TERMINAL_H_
#define TAU_CLI_CHAT_TERMINAL_H_

#include <optional>
#include <string>

#include "base/text.h"

namespace tau::cli {

struct TerminalSize {
  int columns = 80;
  int rows = 24;
};

// Holds the terminal on standard input and output in raw mode. It is restored on destruction, and
// also when a signal or a crash ends the process. A process has one at a time.
class Terminal {
 public:
  Terminal();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  // Until this call Ctrl-C sends its signal, so that a slow start can be given up.
  void TakeSignalKeys();
  // Stops the process as Ctrl-Z would, and returns when it is continued.
  void Suspend();
  // The alternate screen has no scrollback, and leaves the main one as it was.
  void UseAlternateScreen(bool use);

  TerminalSize size() const;
  // Call when there is input. Gives nothing once the terminal has gone.
  std::optional<std::string> Read() const;
  void Write(string_view bytes) const;

 private:
  void EnterRawMode(bool signal_keys);
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_TERMINAL_H_
