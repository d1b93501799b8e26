#include "cli/line_dialogs.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "cli/present.h"
#include "render/layout.h"

namespace tau::cli {
namespace {

std::optional<wire::AskResponse> InterpretLine(const wire::Question& question, string_view line) {
  const std::string word = absl::AsciiStrToLower(absl::StripAsciiWhitespace(line));
  wire::AskResponse answer;
  int number = 0;
  if (question.kind() == wire::Question::KIND_INPUT) {
    answer.set_value(ValidUtf8(absl::StripSuffix(line, "\n")));
  } else if (question.kind() == wire::Question::KIND_CONFIRM) {
    answer.set_confirmed(word == "y" || word == "yes");
    if (!answer.confirmed() && !word.empty() && word != "n" && word != "no") return std::nullopt;
  } else if (word.empty()) {
    answer.set_canceled(true);
  } else if (absl::SimpleAtoi(word, &number) && number >= 1 && number <= question.options_size()) {
    answer.set_value(question.options(number - 1));
  } else {
    return std::nullopt;
  }
  return answer;
}

}  // namespace

void LineDialogs::Apply(const api::Event& event) {
  for (const api::Dialog& dialog : event.snapshot().dialogs()) Add(dialog);
  if (event.has_dialog()) Add(event.dialog());
  if (event.has_dialog_closed()) Withdraw(event.dialog_closed());
}

void LineDialogs::Add(const api::Dialog& dialog) {
  if (std::ranges::count(waiting_, dialog.id(), &api::Dialog::id) > 0) return;
  waiting_.push_back(dialog);
  if (waiting_.size() == 1) Ask();
}

void LineDialogs::Withdraw(const std::string& id) {
  const bool shown = asking() && waiting_.front().id() == id;
  std::erase_if(waiting_, [&](const api::Dialog& dialog) { return dialog.id() == id; });
  if (!shown) return;
  err_.Print(render::Line("(withdrawn)", render::kMuted));
  if (asking()) Ask();
}

std::optional<api::AnswerRequest> LineDialogs::ReadAnswer() {
  // A terminal hands over one whole line at a time, and none is longer than this.
  std::array<char, 4096> line{};
  const ssize_t length = read(STDIN_FILENO, line.data(), line.size());
  api::AnswerRequest request;
  request.set_dialog_id(waiting_.front().id());
  if (length <= 0) {
    err_.Write("\n");
    request.mutable_answer()->set_canceled(true);
  } else if (auto answer = InterpretLine(waiting_.front().question(),
                                         {line.data(), static_cast<size_t>(length)})) {
    *request.mutable_answer() = *std::move(answer);
  } else {
    Prompt();
    return std::nullopt;
  }
  waiting_.pop_front();
  if (asking()) Ask();
  return request;
}

void LineDialogs::Ask() const {
  const api::Dialog& dialog = waiting_.front();
  render::Lines lines = {render::Line("? ", render::kAccent)
                             .Add(absl::StrCat("[", dialog.plugin(), "] "), render::kMuted)
                             .Add(dialog.question().title(), render::kBold)};
  render::Lines details = DialogDetails(dialog);
  int number = 0;
  for (const std::string& option : dialog.question().options()) {
    details.emplace_back(absl::StrCat(++number, ". ", option));
  }
  Append(lines, Prefix(details, render::Line("  "), render::Line("  ")));
  err_.Print(lines);
  Prompt();
}

void LineDialogs::Prompt() const {
  const wire::Question& question = waiting_.front().question();
  if (question.kind() == wire::Question::KIND_CONFIRM) {
    err_.PrintPart("  [y/N] ");
  } else if (question.kind() == wire::Question::KIND_SELECT) {
    err_.PrintPart(absl::StrCat("  [1-", question.options_size(), ", or Enter for none] "));
  } else {
    const std::string hint = PrintableLine(question.placeholder());
    err_.PrintPart(hint.empty() ? "  > " : absl::StrCat("  (", hint, ") > "));
  }
}

}  // namespace tau::cli
