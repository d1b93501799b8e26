#include "cli/chat/live_area.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "cli/present.h"
#include "cli/transcript.h"
#include "render/table.h"
#include "render/view.h"

namespace tau::cli {
namespace {

using render::Line;
using render::Lines;
using wire::Surface;

constexpr int kLiveOutputRows = 4;

int AnimationFrame(absl::Time now) {
  return static_cast<int>((now - absl::UnixEpoch()) / kAnimationStep % 1'000'000);
}

std::string WholeSeconds(absl::Duration elapsed) {
  return elapsed < absl::Seconds(1) ? "" : FormatElapsed(absl::Floor(elapsed, absl::Seconds(1)));
}

Lines LastRows(Lines lines, int rows) {
  lines.erase(lines.begin(), lines.end() - std::clamp<int64_t>(rows, 0, std::ssize(lines)));
  return lines;
}

Lines FirstRows(Lines lines, int rows) {
  const int64_t hidden = std::ssize(lines) - rows + 1;
  if (hidden <= 1) return lines;
  lines.resize(std::max(rows - 1, 0));
  lines.push_back(MoreLine(hidden));
  return lines;
}

Lines RunningToolLines(const SessionState::Tool& tool, int width, absl::Time now) {
  const std::string seconds = WholeSeconds(now - tool.started);
  const Line elapsed(seconds.empty() ? "" : absl::StrCat(" (", seconds, ")"), render::kMuted);
  Line row(render::Spinner(AnimationFrame(now)), render::kInfo);
  row.Add(" ").Add(ToolCallLine(tool.call.name(), tool.call.arguments(), tool.call.rendering()));
  Lines progress;
  for (const Line& line : LastRows(render::TextLines(tool.output), kLiveOutputRows)) {
    // Of a line that redraws itself with carriage returns, only the last state matters.
    const std::string text = line.text();
    const size_t redraw = text.rfind("␍");
    progress.emplace_back(redraw == std::string::npos ? text : text.substr(redraw + strlen("␍")),
                          render::kMuted);
  }
  if (!tool.status.empty()) progress.emplace_back(tool.status, render::kMuted);
  Lines lines = {Line(), row.Truncate(width - elapsed.width()).Add(elapsed)};
  Append(lines, ToolDetail(progress, width));
  return lines;
}

Lines WorkLines(const LiveArea& area) {
  Lines lines = area.reply;
  for (const SessionState::Tool& tool : area.session.tools) {
    Append(lines, RunningToolLines(tool, area.size.columns, area.now));
  }
  lines.emplace_back();
  if (!area.activity.empty()) {
    const std::string seconds = WholeSeconds(area.now - area.activity_since);
    lines.emplace_back(render::Spinner(AnimationFrame(area.now)), render::kAccent)
        .Add(absl::StrCat(" ", area.activity, "… "), render::kAccent)
        .Add(absl::StrCat("(", seconds, seconds.empty() ? "" : " · ", "esc to cancel)"),
             render::kMuted);
  }
  const auto list = [&](const auto& texts, string_view label) {
    for (const std::string& text : texts) {
      lines.emplace_back(absl::StrCat("  ↳ ", label, ": "), render::kMuted)
          .Add(Abbreviate(text, 4 * area.size.columns));
    }
  };
  list(area.session.queue.steering(), "steering");
  list(area.session.queue.follow_up(), "queued");
  list(area.unsent, "waiting");
  return lines;
}

Lines SurfaceLines(const SessionState& session, Surface::Placement placement, int width) {
  Lines lines;
  for (const api::PluginSurface& item : session.surfaces) {
    if (item.surface().placement() != placement) continue;
    const Lines body = render::FromWire(item.surface().lines());
    if (placement == Surface::PLACEMENT_SIDEBAR) {
      const int box = render::BoxWidth(width);
      Append(lines, render::Frame(Line(item.surface().title(), render::kBold),
                                  WrapAll(body, render::FrameInterior(box)), box));
    } else {
      Append(lines, WrapAll(body, width));
    }
  }
  return lines;
}

Lines BoxLines(const SessionState& session, int width, int frame) {
  Lines lines;
  for (const api::Panel& panel : session.panels) {
    Append(lines, render::RenderView(panel.view(), render::BoxWidth(width), panel.plugin(), frame));
  }
  Append(lines, SurfaceLines(session, Surface::PLACEMENT_SIDEBAR, width));
  return lines;
}

Line StatusLine(const LiveArea& area) {
  if (!area.hint.empty()) return Line(area.hint, render::kWarn);
  const api::SessionInfo& info = area.session.info;
  const api::TotalUsage& usage = info.usage();
  std::vector<std::string> facts = {info.model()};
  if (usage.prompt_tokens() + usage.completion_tokens() > 0) {
    facts.push_back(absl::StrCat("↑", FormatCount(usage.prompt_tokens()), " ↓",
                                 FormatCount(usage.completion_tokens()), " tokens"));
  }
  if (info.context_window() > 0 && info.context_tokens() > 0) {
    facts.push_back(absl::StrFormat("%.0f%% of context",
                                    100.0 * info.context_tokens() / info.context_window()));
  }
  if (usage.cost() > 0)
    facts.push_back(absl::StrFormat("$%.*f", usage.cost() < 1 ? 3 : 2, usage.cost()));
  const Line trouble =
      Line(area.troubles.empty() ? "" : "  ! " + absl::StrJoin(area.troubles, ", "), render::kWarn)
          .Truncate(area.size.columns * 2 / 3);
  // On a narrow screen it is the figures that give way.
  return Line(absl::StrJoin(facts, " · "), render::kMuted)
      .Truncate(area.size.columns - trouble.width())
      .Add(trouble);
}

}  // namespace

Frame LiveArea::Draw() const {
  enum Part { kWork, kBoxes, kAbove, kBelow };
  const std::vector<Lines> parts = {
      WorkLines(*this), BoxLines(session, size.columns, AnimationFrame(now)),
      SurfaceLines(session, Surface::PLACEMENT_ABOVE_PROMPT, size.columns),
      SurfaceLines(session, Surface::PLACEMENT_BELOW_PROMPT, size.columns)};
  const Lines footer = menu.empty() ? Lines{StatusLine(*this)} : menu;
  const bool main_view = session.HasSurface(Surface::PLACEMENT_MAIN);

  // The input and the footer are always whole. The other parts share the rest, the tallest giving
  // way first.
  std::vector<int> rows;
  rows.reserve(parts.size());
  for (const Lines& part : parts) rows.push_back(static_cast<int>(part.size()));
  if (main_view) rows[kWork] = activity.empty() ? 0 : 1;
  rows = render::ShareSpace(rows, size.rows - input.height() - static_cast<int>(footer.size()));

  Frame lower;
  if (!main_view || !activity.empty()) lower.Add(LastRows(parts[kWork], rows[kWork]));
  if (!main_view) lower.Add(FirstRows(parts[kBoxes], rows[kBoxes]));
  lower.Add(FirstRows(parts[kAbove], rows[kAbove]));
  lower.Add(input);
  lower.Add(FirstRows(parts[kBelow], rows[kBelow]));
  lower.Add(footer);
  if (!main_view) return lower;

  Frame whole{SurfaceLines(session, Surface::PLACEMENT_MAIN, size.columns)};
  whole.lines.resize(std::max(size.rows - lower.height(), 0));
  whole.Add(std::move(lower));
  return whole;
}

bool LiveArea::IsAnimated() const {
  return !activity.empty() || !session.tools.empty() ||
         std::ranges::any_of(session.panels,
                             [](const auto& panel) { return render::IsAnimated(panel.view()); });
}

Lines PanelLines(const SessionState& session, int width) {
  Lines lines = BoxLines(session, width, 0);
  Append(lines, SurfaceLines(session, Surface::PLACEMENT_ABOVE_PROMPT, width));
  Append(lines, SurfaceLines(session, Surface::PLACEMENT_BELOW_PROMPT, width));
  return lines;
}

}  // namespace tau::cli
