#include "cli/chat/chat.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/version.h"
#include "cli/chat/live_area.h"
#include "cli/present.h"
#include "render/view.h"

namespace tau::cli {
namespace {

using render::Line;
using render::Lines;

// However fast events come, the screen is drawn at most this often.
constexpr absl::Duration kFrameTime = absl::Milliseconds(12);
// An Escape with nothing after it for this long is the key itself.
constexpr absl::Duration kEscapeTime = absl::Milliseconds(40);
constexpr int kMostPromptRows = 12;
constexpr int kMostMenuRows = 9;

Lines Greeting(const api::SessionInfo& session) {
  return {Line(absl::StrCat("taud ", Version()), Bold(render::kAccent))
              .Add(absl::StrCat("  session ", ShortId(session.id()), " in ", session.cwd()),
                   render::kMuted),
          Line("/ commands · ctrl+j new line · ctrl+o expand · ctrl+d leave", render::kMuted)};
}

}  // namespace

Chat::Chat(const Context& context, api::AttachRequest request)
    : request_(std::move(request)),
      screen_(terminal_, render::ChoosePalette(true, context.environment)),
      link_(context, loop_, [this](const auto& event) { OnEvent(event); }),
      scrollback_(screen_),
      prompt_(context.paths.config_dir + "/chat-history.jsonl"),
      relay_(link_,
             {.wanted =
                  [this] {
                    return !dialog_ && !pager_ &&
                           (state_.keyboard.intercept() || state_.keyboard.focused());
                  },
              .surroundings =
                  [this] {
                    wire::UiInput input;
                    input.set_prompt_text(prompt_.text());
                    input.set_columns(screen_.size().columns);
                    input.set_rows(screen_.size().rows);
                    return input;
                  },
              .act = [this](const Key& key) { Act(key); },
              .stalled =
                  [this] {
                    scrollback_.AddNotice(MakeNotice(
                        "warn", "an extension does not answer keys, so they go to the prompt"));
                  }}),
      outbox_(link_,
              {.sending =
                   [this](const std::string& text) {
                     if (!LooksLikeCommand(text)) return;
                     scrollback_.Add([text](const TranscriptLook& look) {
                       return PromptLines(text, look.width);
                     });
                   },
               .done = [this](const auto& text, const auto& reply) { OnSubmitted(text, reply); }}) {
}

absl::Status Chat::Run(const std::string& first_prompt) {
  loop_.OnSignal(SIGWINCH, [this] { screen_.NoteResize(); });
  TAU_RETURN_IF_ERROR(Join(request_));
  terminal_.TakeSignalKeys();
  loop_.OnSignal(SIGINT, [this] { Interrupt(); });
  for (const int signal : {SIGTERM, SIGHUP}) {
    loop_.OnSignal(signal, [this] { exit_ = Exit::kDetach; });
  }
  if (!first_prompt.empty()) Send({first_prompt, wire::DELIVERY_FOLLOW_UP});

  absl::Time drawn = absl::InfinitePast();
  while (!exit_) {
    absl::Time wake = drawn + kFrameTime;
    if (absl::Now() >= wake) {
      wake = Draw();
      drawn = absl::Now();
      relay_.Report();
    }
    if (decoder_.undecided()) wake = std::min(wake, last_input_ + kEscapeTime);
    if (loop_.Wait(STDIN_FILENO, wake - absl::Now())) {
      ReadKeys();
    } else if (decoder_.undecided() && absl::Now() >= last_input_ + kEscapeTime) {
      OnKeys(decoder_.Flush());
    }
  }
  Finish();
  return absl::OkStatus();
}

absl::Status Chat::Join(const api::AttachRequest& request) {
  TAU_ASSIGN_OR_RETURN(const api::Event first, link_.Join(request));
  if (first.snapshot().session().id() != state_.info.id()) {
    scrollback_.Reset();
    scrollback_.AddText(Greeting(first.snapshot().session()));
  }
  OnEvent(first);
  relay_.Reset();
  return absl::OkStatus();
}

absl::Status Chat::Switch(const std::string& reason, const std::string& session_id) {
  api::AttachRequest request = request_;
  request.set_continue_latest(false);
  request.set_session_id(session_id);
  request.set_reason(reason);
  // A new session goes on with the model in use; a stored one has its own.
  request.set_provider(reason == "new" ? state_.info.provider() : "");
  request.set_model(reason == "new" ? state_.info.model() : "");
  return Join(request);
}

void Chat::OnEvent(const absl::StatusOr<api::Event>& event) {
  if (event.ok()) {
    state_.Apply(*event, absl::Now());
    scrollback_.Apply(*event);
    if (event->has_snapshot() || event->has_plugins_changed()) ListPluginsAndCommands();
  } else {
    Report(event.status());
    state_ = {.info = state_.info};
    GiveBack(outbox_.Abandon());
    relay_.Reset();
  }
  ShowNextDialog();
}

void Chat::OnSubmitted(const std::string& text, const absl::StatusOr<api::SubmitResponse>& reply) {
  if (absl::IsCancelled(reply.status())) {
    if (LooksLikeCommand(text)) scrollback_.AddText({Line("Cancelled.", render::kWarn)});
    return;
  }
  if (!reply.ok()) {
    if (!LooksLikeCommand(text)) prompt_.Restore(text);
    return Report(reply.status());
  }
  scrollback_.AddText(render::TextLines(reply->output()));
  if (reply->has_view()) {
    scrollback_.Add([view = reply->view()](const TranscriptLook& look) {
      return render::RenderView(view, render::BoxWidth(look.width));
    });
  }
  if (reply->next() == api::SubmitResponse::NEXT_QUIT) exit_ = Exit::kQuit;
  if (reply->next() == api::SubmitResponse::NEXT_NEW) Report(Switch("new", ""));
  if (reply->next() == api::SubmitResponse::NEXT_RESUME) {
    Report(Switch("resume", reply->resume_session_id()));
  }
}

void Chat::ListPluginsAndCommands() {
  const int listing = ++listings_;
  relay_.ForgetReport();
  link_.Call(rpc::kListCommands, {}, [this, listing](const auto& reply) {
    if (reply.ok() && listing == listings_) prompt_.SetCommands(*reply);
  });
  link_.Call(rpc::kListPlugins, {}, [this, listing](const auto& reply) {
    if (!reply.ok() || listing != listings_) return;
    troubles_.clear();
    for (const api::Plugin& plugin : reply->plugins()) {
      if (plugin.state() != "failed" && plugin.state() != "restarting") continue;
      troubles_.push_back(
          absl::StrCat(plugin.name().empty() ? plugin.file() : plugin.name(), " ", plugin.state()));
    }
  });
}

void Chat::ShowNextDialog() {
  if (on_choice_) return;
  if (state_.dialogs.empty()) return dialog_.reset();
  if (dialog_ && dialog_->dialog().id() == state_.dialogs.front().id()) return;
  dialog_.emplace(state_.dialogs.front());
  pager_.reset();
  const bool typing = !prompt_.text().empty() && absl::Now() < last_input_ + kTypingPause;
  dialog_deaf_until_ = typing ? absl::Now() + kTypingPause : absl::InfinitePast();
}

void Chat::Report(const absl::Status& status) {
  scrollback_.AddNotice(MakeNotice("error", status.message()));
}

Frame Chat::DrawInput() {
  const TerminalSize size = screen_.size();
  if (dialog_) return dialog_->Draw(render::BoxWidth(size.columns), size.rows - 3);
  const Lines rule = {Line(render::Repeat("─", size.columns), render::kMuted)};
  Frame input{rule};
  input.Add(prompt_.Draw(state_.busy_since ? "enter to steer · tab to queue" : "", size.columns,
                         std::min(size.rows / 3, kMostPromptRows)));
  input.Add(rule);
  if (state_.keyboard.focused()) input.cursor.reset();
  return input;
}

absl::Time Chat::Draw() {
  const TerminalSize size = screen_.size();
  if (pager_) {
    screen_.DrawCover(pager_->Draw(size));
    return absl::InfiniteFuture();
  }
  const absl::Time now = absl::Now();
  LiveArea area{.session = state_,
                .size = size,
                .now = now,
                .reply = scrollback_.Unsettled(size.columns),
                .unsent = outbox_.Waiting(),
                .input = DrawInput(),
                .troubles = troubles_};
  if (!dialog_) area.menu = prompt_.DrawMenu(size.columns, std::min(size.rows / 2, kMostMenuRows));
  if (busy() && !dialog_) {
    area.activity = state_.compacting        ? "Compacting"
                    : scrollback_.thinking() ? "Thinking"
                                             : "Working";
    area.activity_since = state_.busy_since.value_or(outbox_.since());
  }
  if (!link_.connected()) area.hint = "Not connected. Press enter to connect again.";
  if (now < quit_armed_until_) area.hint = "Press ctrl+c again to quit.";

  if (state_.HasSurface(wire::Surface::PLACEMENT_MAIN)) {
    screen_.DrawCover(area.Draw());
  } else {
    screen_.Draw(area.Draw());
  }
  return std::min({screen_.answer_deadline(),
                   now < quit_armed_until_ ? quit_armed_until_ : absl::InfiniteFuture(),
                   area.IsAnimated() ? now + kAnimationStep : absl::InfiniteFuture()});
}

void Chat::Finish() {
  const bool goes_on = exit_ == Exit::kDetach && state_.busy_since;
  if (scrollback_.has_messages()) {
    scrollback_.AddText(
        {Line(goes_on ? "The turn goes on. To come back: " : "To come back: ", render::kMuted)
             .Add("tauctl chat --session " + ShortId(state_.info.id()))});
  }
  prompt_.Discard();
  screen_.Release();
  link_.Leave(exit_ == Exit::kQuit ? "quit" : "");
}

}  // namespace tau::cli
