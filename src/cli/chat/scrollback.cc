#include "cli/chat/scrollback.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "cli/present.h"
#include "render/layout.h"
#include "render/markdown.h"

namespace tau::cli {
namespace {

using render::Line;
using render::Lines;
using Entry = Scrollback::Entry;
using Piece = render::MarkdownStream::Piece;

// Older ones are drawn only when the pager reaches them.
constexpr int kPrintedMessages = 200;

Entry AfterBlankLine(Entry entry) {
  return [entry = std::move(entry)](const TranscriptLook& look) {
    Lines lines = entry(look);
    if (!lines.empty()) lines.insert(lines.begin(), Line());
    return lines;
  };
}

Entry MessageEntry(const api::Message& message) {
  return AfterBlankLine(
      [message](const TranscriptLook& look) { return MessageLines(message, look); });
}

Entry PieceEntry(const Piece& piece, bool reasoning) {
  Entry entry = [markdown = piece.markdown, reasoning](const TranscriptLook& look) {
    if (!reasoning) return render::RenderMarkdown(markdown, look.width);
    return look.show_reasoning || look.expanded ? ReasoningLines(markdown, look.width) : Lines();
  };
  return piece.joined ? entry : AfterBlankLine(std::move(entry));
}

// What `whole` has after `start`.
string_view Remainder(string_view whole, string_view start) {
  return absl::StartsWith(whole, start) ? whole.substr(start.size()) : "";
}

}  // namespace

void Scrollback::Reset() {
  EndStream(true);
  entries_.clear();
  messages_ = 0;
}

void Scrollback::Apply(const api::Event& event) {
  switch (event.kind_case()) {
    case api::Event::kSnapshot:
      return CatchUp(event.snapshot());
    case api::Event::kDelta:
      return Stream(event.delta().reasoning(), event.delta().text());
    case api::Event::kMessage:
      return AddMessage(event.message());
    case api::Event::kRetry:
      EndStream(false);
      return AddNotice(RetryNotice(event.retry()));
    case api::Event::kNotice:
      return AddNotice(event.notice());
    case api::Event::kTurnEnded:
      EndStream(true);
      if (event.turn_ended().cancelled()) AddText({Line("Cancelled.", render::kWarn)});
      return AddNotice(MakeNotice("error", event.turn_ended().error()));
    default:
      return;
  }
}

void Scrollback::Add(Entry entry) { Print(AfterBlankLine(std::move(entry))); }

void Scrollback::AddText(Lines lines) {
  Add([lines = std::move(lines)](const TranscriptLook& look) {
    return WrapAligned(lines, look.width);
  });
}

void Scrollback::AddNotice(const api::Notice& notice) {
  if (notice.text().empty()) return;
  Add([notice](const TranscriptLook& look) { return NoticeLines(notice, look.width); });
}

void Scrollback::Print(Entry entry) {
  screen_.Print([entry, reasoning = show_reasoning_](int width) {
    return entry({.width = width, .show_reasoning = reasoning});
  });
  entries_.push_back(std::move(entry));
}

void Scrollback::CatchUp(const api::Snapshot& snapshot) {
  show_reasoning_ = snapshot.show_reasoning();
  if (const int skipped = snapshot.messages_size() - messages_ - kPrintedMessages; skipped > 0) {
    EndStream(false);
    for (int i = 0; i < skipped; ++i)
      entries_.push_back(MessageEntry(snapshot.messages(messages_++)));
    const Line note(absl::StrCat("… ", Plural(skipped, "earlier message"), " (ctrl+o)"),
                    render::kMuted);
    screen_.Print([note](int) { return Lines{Line(), note}; });
  }
  while (messages_ < snapshot.messages_size()) AddMessage(snapshot.messages(messages_));
  const api::Delta& pending = snapshot.pending();
  if (!absl::StartsWith(pending.text(), answer_.text())) EndStream(false);
  StreamUpTo(pending.reasoning(), pending.text());
}

void Scrollback::AddMessage(const api::Message& message) {
  ++messages_;
  if (message.role() == "assistant" && message.summarizes() == 0) {
    const bool streamed = !answer_.text().empty() || !reasoning_.text().empty();
    if (streamed && absl::StartsWith(message.content(), answer_.text())) {
      StreamUpTo(message.reasoning(), message.content());
      return EndStream(true);
    }
    EndStream(false);
  }
  Print(MessageEntry(message));
}

void Scrollback::Stream(string_view reasoning, string_view text) {
  for (const Piece& piece : reasoning_.Append(reasoning)) Print(PieceEntry(piece, true));
  if (text.empty()) return;
  if (thinking()) Print(PieceEntry(reasoning_.TakeRest(), true));
  for (const Piece& piece : answer_.Append(text)) Print(PieceEntry(piece, false));
}

void Scrollback::StreamUpTo(string_view reasoning, string_view text) {
  Stream(Remainder(reasoning, reasoning_.text()), Remainder(text, answer_.text()));
}

void Scrollback::EndStream(bool keep_rest) {
  if (keep_rest) {
    if (!reasoning_.rest().markdown.empty()) Print(PieceEntry(reasoning_.rest(), true));
    if (!answer_.rest().markdown.empty()) Print(PieceEntry(answer_.rest(), false));
  } else if (answer_.rest().markdown != answer_.text()) {
    AddText({Line("The unfinished answer above was dropped.", render::kMuted)});
  }
  reasoning_ = {};
  answer_ = {};
}

Lines Scrollback::Unsettled(int width) const {
  const Entry rest = PieceEntry(thinking() ? reasoning_.rest() : answer_.rest(), thinking());
  return rest({.width = width, .show_reasoning = show_reasoning_});
}

}  // namespace tau::cli
