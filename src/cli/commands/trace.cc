#include "absl/strings/str_cat.h"
#include "cli/commands/commands.h"
#include "cli/present.h"
#include "render/diff.h"
#include "render/layout.h"

namespace tau::cli {
namespace {

using render::Line;
using render::Lines;

constexpr int kDetailIndent = 6;

render::Style VerdictStyle(const std::string& verdict) {
  if (verdict == "pass" || verdict == "ok") return render::kMuted;
  if (verdict == "changed" || verdict == "handled") return Bold(render::kInfo);
  return Bold(verdict == "failed" || verdict == "error" ? render::kError : render::kWarn);
}

// The note of such a step is only the provider's finish reason.
bool EndedWell(const api::Trace::Step& step) {
  return step.event() == "model_call" && step.verdict() == "ok";
}

render::Table::Row StepRow(int number, const api::Trace::Step& step) {
  Line plugin(step.plugin());
  if (step.file() != step.plugin() && !step.file().empty()) {
    plugin.Add(absl::StrCat(" (", step.file(), ")"), render::kMuted);
  }
  if (EndedWell(step)) plugin.Add(step.note(), render::kMuted);
  Line event(step.event(), step.plugin().empty() ? render::kBold : render::Style{});
  if (!step.subject().empty()) event.Add(" ").Add(step.subject(), render::kInfo);
  return {Line(absl::StrCat(number), render::kMuted),
          Line(FormatElapsed(absl::Milliseconds(step.start_ms())), render::kMuted),
          Line(FormatElapsed(absl::Milliseconds(step.duration_ms()))),
          Line(step.verdict(), VerdictStyle(step.verdict())),
          event,
          plugin};
}

Lines StepDetails(const api::Trace::Step& step, int width) {
  Lines lines;
  if (!EndedWell(step)) lines = WrapAll(render::TextLines(step.note()), width);
  for (const api::Trace::Change& change : step.changes()) {
    Line heading(change.field(), render::kBold);
    if (!change.note().empty()) heading.Add(absl::StrCat(" (", change.note(), ")"), render::kWarn);
    if (change.before() == change.after()) {
      Append(lines, heading.Add(" ").Add(change.after(), render::kMuted).Fold(width));
    } else {
      Append(lines, heading.Wrap(width));
      Append(lines, render::RenderDiff(change.before(), change.after(), width));
    }
  }
  return lines;
}

Lines TraceLines(const api::Trace& trace, int width) {
  render::Table table{.header = {Line("#"), Line("START"), Line("TOOK"), Line("VERDICT"),
                                 Line("EVENT"), Line("DETAIL")},
                      .align_right = {true, true, true}};
  for (int i = 0; i < trace.steps_size(); ++i) table.rows.push_back(StepRow(i + 1, trace.steps(i)));
  // At this width each step is one row, so that its details can go right under it.
  const Lines rows = table.Render(render::kUnlimitedWidth);

  Lines lines = {
      Line(absl::StrCat("Turn ", trace.turn(), " of session ", trace.session_id()), render::kBold)
          .Add("  " + LocalTime(trace.started_at()), render::kMuted),
      Line(), rows.front()};
  const Line indent = Line().PadTo(kDetailIndent);
  for (int i = 0; i < trace.steps_size(); ++i) {
    lines.push_back(rows[i + 1]);
    Append(lines, Prefix(StepDetails(trace.steps(i), width - kDetailIndent), indent, indent));
  }
  if (trace.dropped_steps() > 0) {
    lines.emplace_back(Plural(trace.dropped_steps(), "more step") + " did not fit in the trace.",
                       render::kWarn);
  }
  return lines;
}

}  // namespace

void AddTraceCommand(Command root) {
  Command trace = root.Add("trace", "Show what each plugin did in a turn");
  auto& session = trace.Keep<std::string>();
  auto& turn = trace.Keep<int>();
  trace.Option("-s,--session", "ID", session, "Default: the session that was traced last")
      .Option("--turn", "N", turn, "Default: the session's last turn")
      .Footer("`tauctl plugin emit PLUGIN EVENT --step N` sends a step's event again.")
      .Run([&](const Context& context) -> absl::Status {
        api::GetTraceRequest request;
        request.set_session_id(session);
        request.set_turn(turn);
        TAU_ASSIGN_OR_RETURN(const api::Trace reply, context.Call(rpc::kGetTrace, request));
        if (context.json) {
          context.out.PrintJson(ToJson(reply));
        } else {
          context.out.Print(TraceLines(reply, context.out.width()));
        }
        return absl::OkStatus();
      });
}

}  // namespace tau::cli
