#ifndef TAU_CLI_CHAT_SCROLLBACK_H_
#define TAU_CLI_CHAT_SCROLLBACK_H_

#include <functional>
#include <vector>

#include "base/protos.h"
#include "cli/chat/screen.h"
#include "cli/transcript.h"
#include "render/markdown_stream.h"

namespace tau::cli {

// The part of the chat that is over: messages, notices and the output of commands. It prints each
// on the screen, and keeps it for the pager. It also holds the reply that is streaming.
class Scrollback {
 public:
  using Entry = std::function<render::Lines(const TranscriptLook&)>;

  explicit Scrollback(Screen& screen) : screen_(screen) {}

  // Call before the first event of another session.
  void Reset();
  void Apply(const api::Event& event);

  // Each of these leaves a blank line before what it adds.
  void Add(Entry entry);
  void AddText(render::Lines lines);
  void AddNotice(const api::Notice& notice);

  // The end of the streaming reply, which is not printed yet.
  render::Lines Unsettled(int width) const;
  // The model has reasoned, and has not yet answered.
  bool thinking() const { return !reasoning_.text().empty() && answer_.text().empty(); }
  bool has_messages() const { return messages_ > 0; }
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  void Print(Entry entry);
  void CatchUp(const api::Snapshot& snapshot);
  void AddMessage(const api::Message& message);
  void Stream(string_view reasoning, string_view text);
  void StreamUpTo(string_view reasoning, string_view text);
  void EndStream(bool keep_rest);

  Screen& screen_;
  std::vector<Entry> entries_;
  int messages_ = 0;
  bool show_reasoning_ = false;
  render::MarkdownStream reasoning_;
  render::MarkdownStream answer_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_SCROLLBACK_H_
