#include <algorithm>
#include <iterator>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "cli/chat/chat.h"
#include "cli/chat/live_area.h"
#include "cli/present.h"

namespace tau::cli {
namespace {

constexpr absl::Duration kSecondCtrlC = absl::Seconds(2);

}  // namespace

void Chat::ReadKeys() {
  const std::optional<std::string> bytes = terminal_.Read();
  if (!bytes) {
    exit_ = Exit::kDetach;
    return;
  }
  last_input_ = absl::Now();
  OnKeys(decoder_.Feed(*bytes));
}

void Chat::OnKeys(std::vector<Key> keys) {
  for (Key& key : keys) {
    if (key.name == Key::kCursorReport) {
      screen_.NoteCursorRow(key.row);
    } else if (key.name == "ctrl+c") {
      Interrupt();
    } else if (key.name == "ctrl+z") {
      screen_.Release();
      terminal_.Suspend();
      screen_.NoteResize();
    } else {
      relay_.Add(std::move(key));
    }
  }
}

void Chat::Interrupt() {
  relay_.DropWaitingKeys();
  if (absl::Now() < quit_armed_until_) {
    exit_ = Exit::kQuit;
  } else if (pager_ || dialog_) {
    dialog_deaf_until_ = absl::InfinitePast();
    Act({"ctrl+c"});
  } else if (!busy() && !prompt_.text().empty()) {
    prompt_.Discard();
  } else {
    CancelWork();
    quit_armed_until_ = absl::Now() + kSecondCtrlC;
  }
}

void Chat::Act(const Key& key) {
  quit_armed_until_ = absl::InfinitePast();
  if (key.name == "ctrl+d" && (pager_ || dialog_ || prompt_.text().empty())) {
    exit_ = Exit::kDetach;
  } else if (pager_) {
    if (!pager_->Handle(key)) pager_.reset();
  } else if (dialog_ && absl::Now() < dialog_deaf_until_) {
    dialog_deaf_until_ = absl::Now() + kTypingPause;
    if (!key.text.empty() || key.name == "backspace") prompt_.Handle(key, false);
  } else if (dialog_) {
    AnswerDialog(key);
  } else if (key.name == "escape") {
    if (!prompt_.CloseMenu()) CancelWork();
  } else if (key.name == "ctrl+o") {
    OpenPager();
  } else if (key.name == "ctrl+r") {
    ChooseFromHistory();
  } else if (key.name == "ctrl+l") {
    screen_.Clear();
  } else if (key.name == "enter" && !link_.connected()) {
    // A session that never had a message was never stored.
    Report(scrollback_.has_messages() ? Switch("resume", state_.info.id()) : Switch("new", ""));
    if (link_.connected()) Act(key);
  } else if (const auto submission = prompt_.Handle(key, busy())) {
    Send(*submission);
  }
}

void Chat::AnswerDialog(const Key& key) {
  const std::optional<wire::AskResponse> answer = dialog_->Handle(key);
  if (!answer) return;
  if (const auto on_choice = std::exchange(on_choice_, nullptr)) {
    if (!answer->canceled()) on_choice(answer->value());
  } else {
    api::AnswerRequest request;
    request.set_dialog_id(dialog_->dialog().id());
    *request.mutable_answer() = *answer;
    // It fails only if another client's answer came first, or the question was withdrawn.
    link_.Call(rpc::kAnswer, request, [](const auto&) {});
    state_.dialogs.erase(state_.dialogs.begin());
  }
  ShowNextDialog();
}

void Chat::Send(const Prompt::Submission& submission) {
  if (!link_.connected()) return prompt_.Restore(submission.text);
  if (absl::EqualsIgnoreCase(submission.text, "/resume")) return ChooseSession();
  outbox_.Send(submission.text, submission.delivery);
}

void Chat::CancelWork() {
  std::vector<std::string> undelivered;
  if (state_.busy_since) {
    const api::Queue queue = std::exchange(state_.queue, {});
    undelivered.assign(queue.steering().begin(), queue.steering().end());
    undelivered.insert(undelivered.end(), queue.follow_up().begin(), queue.follow_up().end());
    link_.Call(rpc::kCancel, {}, [this](const auto& reply) { Report(reply.status()); });
  }
  std::ranges::move(outbox_.Cancel(), std::back_inserter(undelivered));
  GiveBack(undelivered);
}

void Chat::GiveBack(const std::vector<std::string>& texts) {
  if (!texts.empty()) prompt_.Restore(absl::StrJoin(texts, "\n"));
}

void Chat::OpenPager() {
  std::vector<Scrollback::Entry> entries = scrollback_.entries();
  entries.emplace_back([state = state_](const TranscriptLook& look) {
    render::Lines lines(1);
    Append(lines, PanelLines(state, look.width));
    return lines;
  });
  pager_.emplace(std::move(entries));
}

void Chat::Choose(const std::string& title, const std::vector<std::string>& options,
                  std::function<void(size_t)> chosen) {
  api::Dialog dialog;
  wire::Question& question = *dialog.mutable_question();
  question.set_kind(wire::Question::KIND_SELECT);
  question.set_title(title);
  question.mutable_options()->Add(options.begin(), options.end());
  dialog_.emplace(std::move(dialog));
  on_choice_ = [options, chosen = std::move(chosen)](const std::string& option) {
    chosen(std::ranges::find(options, option) - options.begin());
  };
}

void Chat::ChooseSession() {
  link_.Call(
      rpc::kListSessions, {}, [this](const absl::StatusOr<api::ListSessionsResponse>& reply) {
        if (!reply.ok()) return Report(reply.status());
        std::vector<std::string> ids;
        std::vector<std::string> labels;
        for (const api::SessionInfo& session : reply->sessions()) {
          if (session.id() == state_.info.id()) continue;
          ids.push_back(session.id());
          labels.push_back(absl::StrCat(ShortId(session.id()), "  ",
                                        LocalTime(session.updated_at()), "  ", session.title()));
        }
        if (ids.empty()) return scrollback_.AddText({render::Line("There is no other session.")});
        Choose("Resume a session", labels, [this, ids](size_t i) {
          outbox_.Send("/resume " + ids[i], wire::DELIVERY_FOLLOW_UP);
        });
      });
}

void Chat::ChooseFromHistory() {
  const std::vector<std::string>& entries = prompt_.history().entries();
  std::set<std::string> seen;
  std::vector<std::string> newest_first;
  std::copy_if(entries.rbegin(), entries.rend(), std::back_inserter(newest_first),
               [&](const std::string& entry) { return seen.insert(entry).second; });
  Choose("Earlier prompts", newest_first,
         [this, newest_first](size_t i) { prompt_.Restore(newest_first[i]); });
}

}  // namespace tau::cli
