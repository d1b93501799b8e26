#ifndef TAU_CLI_LINE_DIALOGS_H_
#define TAU_CLI_LINE_DIALOGS_H_

#include <deque>
#include <optional>
#include <string>

#include "base/protos.h"
#include "cli/output.h"

namespace tau::cli {

// Asks plugins' questions one at a time, each answered with a line on standard input.
class LineDialogs {
 public:
  explicit LineDialogs(const Output& err) : err_(err) {}

  void Apply(const api::Event& event);
  bool asking() const { return !waiting_.empty(); }
  // Call when standard input is readable. Gives nothing if the line was no answer, and asks again.
  std::optional<api::AnswerRequest> ReadAnswer();

 private:
  void Add(const api::Dialog& dialog);
  void Withdraw(const std::string& id);
  void Ask() const;
  void Prompt() const;

  const Output& err_;
  std::deque<api::Dialog> waiting_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_LINE_DIALOGS_H_
