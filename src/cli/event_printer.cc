#include "cli/event_printer.h"

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "cli/present.h"
#include "render/layout.h"

namespace tau::cli {

using render::Line;
using render::Lines;

void EventPrinter::Print(const api::Event& event) {
  if (mode_ == Mode::kJson) context_.out.PrintJsonLine(event);
  if (event.has_notice()) {
    Notify(event.notice());
  } else if (mode_ == Mode::kTurn) {
    PrintTurnEvent(event);
  } else if (mode_ == Mode::kAside && event.has_tool_progress()) {
    PrintProgress(event.tool_progress());
  }
  if (event.has_dialog()) EndLine();
}

void EventPrinter::PrintTurnEvent(const api::Event& event) {
  switch (event.kind_case()) {
    case api::Event::kSnapshot:
      return CatchUp(event.snapshot());
    case api::Event::kDelta:
      return PrintDelta(event.delta());
    case api::Event::kMessage:
      ++messages_seen_;
      return PrintMessage(event.message());
    case api::Event::kToolStarted: {
      const api::RunningTool& tool = event.tool_started();
      const Line call = ToolCallLine(tool.name(), tool.arguments(), tool.rendering());
      if (std::exchange(calls_[tool.call_id()], call.text()) == call.text()) return;
      return Aside({Line("▸ ", render::kInfo).Add(call).Truncate(context_.err.width())});
    }
    case api::Event::kToolProgress:
      return PrintProgress(event.tool_progress());
    case api::Event::kRetry:
      streamed_.clear();
      return Notify(RetryNotice(event.retry()));
    case api::Event::kCompaction:
      return Notify(CompactionNotice(event.compaction()));
    case api::Event::kTurnEnded:
      streamed_.clear();
      return EndLine();
    default:
      return;
  }
}

void EventPrinter::CatchUp(const api::Snapshot& snapshot) {
  show_reasoning_ = snapshot.show_reasoning();
  for (int i = messages_seen_; i >= 0 && i < snapshot.messages_size(); ++i) {
    PrintMessage(snapshot.messages(i));
  }
  messages_seen_ = snapshot.messages_size();
  api::Delta missed;
  missed.set_text(std::string(absl::StripPrefix(snapshot.pending().text(), streamed_)));
  PrintDelta(missed);
}

void EventPrinter::PrintDelta(const api::Delta& delta) {
  if (show_reasoning_) Stream(context_.err, delta.reasoning());
  // A retry voids what has streamed, and a pipe cannot take text back: it gets whole messages.
  if (!context_.out.is_terminal()) return;
  Stream(context_.out, delta.text());
  streamed_ += delta.text();
}

void EventPrinter::PrintMessage(const api::Message& message) {
  if (!message.custom_type().empty()) {
    Aside(CustomMessageLines(message, false));
  } else if (message.role() == "tool") {
    PrintToolResult(message);
  } else if (message.role() == "assistant" && message.summarizes() == 0) {
    Stream(context_.out, absl::StripPrefix(message.content(), std::exchange(streamed_, "")));
    EndLine();
  }
}

void EventPrinter::PrintToolResult(const api::Message& message) {
  calls_.erase(message.tool_call_id());
  Lines lines = RenderingLines(message.rendering(), false);
  if (message.has_block()) {
    lines = Prefix(BlockLines(message.block()), Line(message.tool_name() + " "), Line());
  } else if (lines.empty() && message.is_error()) {
    const string_view content = message.content();
    lines = {Line(message.tool_name() + " failed: ", render::kError)
                 .Add(content.substr(0, content.find('\n')))};
  }
  if (!lines.empty()) Aside(Hang(Line("  "), lines, context_.err.width()));
}

void EventPrinter::PrintProgress(const api::ToolProgress& progress) {
  // A tool's raw output has passed no hook, so it stays out of the logs that scripts keep.
  if (progress.append()) return;
  Aside({Line("  ").Add(progress.text(), render::kMuted).Truncate(context_.err.width())});
}

void EventPrinter::Stream(const Output& output, string_view text) {
  if (text.empty()) return;
  if (open_line_ != &output) EndLine();
  output.PrintPart(text);
  open_line_ = absl::EndsWith(text, "\n") ? nullptr : &output;
}

void EventPrinter::EndLine() {
  if (open_line_ != nullptr) std::exchange(open_line_, nullptr)->Write("\n");
}

void EventPrinter::Aside(const Lines& lines) {
  EndLine();
  context_.err.Print(lines);
}

void EventPrinter::Notify(const api::Notice& notice) {
  Aside(NoticeLines(notice, context_.err.width()));
}

}  // namespace tau::cli
