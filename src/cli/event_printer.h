#ifndef TAU_CLI_EVENT_PRINTER_H_
#define TAU_CLI_EVENT_PRINTER_H_

#include <map>
#include <string>

#include "cli/context.h"

namespace tau::cli {

// Prints a session's events for a command that is not interactive: the model's answer goes to
// standard output, and all else to standard error.
class EventPrinter {
 public:
  enum class Mode {
    kTurn,
    // One line of JSON for each event, and notices as text too.
    kJson,
    // The command prints its own result: only what plugins say beside it is shown.
    kAside,
  };

  EventPrinter(const Context& context, Mode mode) : context_(context), mode_(mode) {}

  void Print(const api::Event& event);
  // Ends a line that streamed text has left open.
  void EndLine();

 private:
  void PrintTurnEvent(const api::Event& event);
  void PrintDelta(const api::Delta& delta);
  void PrintMessage(const api::Message& message);
  void PrintToolResult(const api::Message& message);
  void PrintProgress(const api::ToolProgress& progress);
  void CatchUp(const api::Snapshot& snapshot);
  void Stream(const Output& output, string_view text);
  void Aside(const render::Lines& lines);
  void Notify(const api::Notice& notice);

  const Context& context_;
  const Mode mode_;
  bool show_reasoning_ = false;
  // The messages of the session that were there before, or have been printed; -1 until known.
  int messages_seen_ = -1;
  // What the terminal has shown of the answer that is streaming.
  std::string streamed_;
  const Output* open_line_ = nullptr;
  // The line last shown for each running call.
  std::map<std::string, std::string> calls_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_EVENT_PRINTER_H_
