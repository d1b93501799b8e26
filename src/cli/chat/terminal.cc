#include "cli/chat/terminal.h"

#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

#include "base/files.h"

namespace tau::cli {
namespace {

constexpr char kBracketPastes[] = "\x1b[?2004h";
// Turns off bracketed paste, synchronized output and styles; turns on wrapping and the cursor.
constexpr char kUsualModes[] = "\x1b[?2004l\x1b[?2026l\x1b[0m\x1b[?7h\x1b[?25h";
constexpr char kToAlternateScreen[] = "\x1b[?1049h";
constexpr char kToMainScreen[] = "\x1b[?1049l";
constexpr std::array kFatalSignals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGABRT, SIGSEGV,
                                      SIGBUS, SIGILL,  SIGFPE, SIGALRM, SIGUSR1, SIGUSR2};

// Signal handlers read these.
termios usual_settings;
std::atomic<bool> on_alternate_screen = false;

void SendCodes(const char* codes) {
  [[maybe_unused]] const ssize_t written = write(STDOUT_FILENO, codes, strlen(codes));
}

void RestoreTerminal() {
  if (on_alternate_screen.exchange(false)) SendCodes(kToMainScreen);
  SendCodes(kUsualModes);
  tcsetattr(STDIN_FILENO, TCSANOW, &usual_settings);
}

void RestoreTerminalAndDie(int signal) {
  RestoreTerminal();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

Terminal::Terminal() {
  tcgetattr(STDIN_FILENO, &usual_settings);
  for (const int signal : kFatalSignals) std::signal(signal, RestoreTerminalAndDie);
  EnterRawMode(true);
}

Terminal::~Terminal() {
  RestoreTerminal();
  for (const int signal : kFatalSignals) std::signal(signal, SIG_DFL);
}

void Terminal::EnterRawMode(bool signal_keys) {
  termios raw = usual_settings;
  cfmakeraw(&raw);
  // Whatever else prints, such as a warning at the start, keeps its line breaks.
  raw.c_oflag = usual_settings.c_oflag;
  if (signal_keys) raw.c_lflag |= ISIG;
  tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  Write(kBracketPastes);
}

void Terminal::TakeSignalKeys() { EnterRawMode(false); }

void Terminal::Suspend() {
  RestoreTerminal();
  kill(0, SIGTSTP);
  EnterRawMode(false);
}

void Terminal::UseAlternateScreen(bool use) {
  if (on_alternate_screen.exchange(use) != use) Write(use ? kToAlternateScreen : kToMainScreen);
}

TerminalSize Terminal::size() const {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
    return {};
  return {size.ws_col, size.ws_row};
}

std::optional<std::string> Terminal::Read() const {
  std::array<char, 65536> bytes{};
  const ssize_t length = read(STDIN_FILENO, bytes.data(), bytes.size());
  if (length <= 0) return std::nullopt;
  return std::string(bytes.data(), length);
}

// A terminal that has gone shows itself in Read.
void Terminal::Write(string_view bytes) const { WriteAll(STDOUT_FILENO, bytes).IgnoreError(); }

}  // namespace tau::cli
