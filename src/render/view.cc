#include "render/view.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "render/layout.h"
#include "render/table.h"

namespace tau::render {
namespace {

constexpr int kMaxStackGap = 8;
constexpr int kBarWidth = 24;
// Children that would get less than this are stacked instead.
constexpr int kNarrowestChild = 10;

std::optional<uint32_t> ParseHexColor(string_view text) {
  absl::ConsumePrefix(&text, "#");
  std::string digits;
  for (const char digit : text.substr(0, 7)) digits.append(text.size() == 3 ? 2 : 1, digit);
  uint32_t color = 0;
  if (digits.size() != 6 || !absl::SimpleHexAtoi(digits, &color)) return std::nullopt;
  return color;
}

// `style` laid over `base`.
Style Resolve(const wire::Style& style, Style base) {
  if (style.tone() != wire::Style::TONE_DEFAULT && wire::Style::Tone_IsValid(style.tone())) {
    static_assert(static_cast<int>(Tone::kMuted) == wire::Style::TONE_MUTED);
    base.tone = static_cast<Tone>(style.tone());
  }
  if (const auto color = ParseHexColor(style.fg_hex())) base.foreground = color;
  if (const auto color = ParseHexColor(style.bg_hex())) base.background = color;
  base.bold |= style.bold();
  base.dim |= style.dim();
  base.italic |= style.italic();
  base.underline |= style.underline();
  return base;
}

struct Space {
  int width;
  int frame;
};

Lines Draw(const wire::Widget& widget, Space space);

Lines DrawColumn(const google::protobuf::RepeatedPtrField<wire::Widget>& widgets, int gap,
                 Space space) {
  Lines lines;
  for (const wire::Widget& widget : widgets) {
    Lines drawn = Draw(widget, space);
    if (!lines.empty() && !drawn.empty()) lines.resize(lines.size() + gap);
    Append(lines, std::move(drawn));
  }
  return lines;
}

int StackGap(const wire::StackWidget& stack) {
  const bool horizontal = stack.direction() == wire::StackWidget::DIRECTION_HORIZONTAL;
  return std::clamp(stack.gap(), horizontal ? 1 : 0, kMaxStackGap);
}

// The width that a widget would like. Stacks are measured without being drawn, so that nesting
// does not multiply the work.
int Measure(const wire::Widget& widget, int limit) {
  if (widget.has_divider()) return Line(widget.divider().label()).width() + 6;
  if (!widget.has_stack()) return MaxWidth(Draw(widget, {limit, 0}));
  const wire::StackWidget& stack = widget.stack();
  int width = 0;
  for (const wire::Widget& child : stack.children()) {
    const int wanted = Measure(child, limit);
    width = stack.direction() == wire::StackWidget::DIRECTION_HORIZONTAL
                ? width + (width > 0 ? StackGap(stack) : 0) + wanted
                : std::max(width, wanted);
  }
  return std::min(width, limit);
}

Lines DrawStack(const wire::StackWidget& stack, Space space) {
  const int gap = StackGap(stack);
  if (stack.direction() != wire::StackWidget::DIRECTION_HORIZONTAL) {
    return DrawColumn(stack.children(), gap, space);
  }
  std::vector<const wire::Widget*> children;
  std::vector<int> wanted;
  for (const wire::Widget& child : stack.children()) {
    if (child.kind_case() == wire::Widget::KIND_NOT_SET) continue;
    children.push_back(&child);
    wanted.push_back(Measure(child, space.width));
  }
  const int available = space.width - gap * (static_cast<int>(children.size()) - 1);
  const std::vector<int> widths = ShareSpace(wanted, available);
  for (size_t i = 0; i < widths.size(); ++i) {
    if (widths[i] < std::min(wanted[i], kNarrowestChild) || available < std::ssize(widths)) {
      return DrawColumn(stack.children(), 0, space);
    }
  }
  Lines lines;
  int left = 0;
  for (size_t i = 0; i < children.size(); ++i) {
    const Lines drawn = Draw(*children[i], {widths[i], space.frame});
    lines.resize(std::max(lines.size(), drawn.size()));
    for (size_t row = 0; row < drawn.size(); ++row) {
      lines[row].PadTo(left).Add(drawn[row].Truncate(widths[i]));
    }
    left += widths[i] + gap;
  }
  return lines;
}

Lines DrawKeyValues(const wire::KeyValueWidget& widget, int width) {
  int key_width = 0;
  for (const auto& entry : widget.entries()) {
    key_width = std::max(key_width, Line(entry.key()).width() + 2);
  }
  Lines lines;
  for (const auto& entry : widget.entries()) {
    Line key(entry.key() + ":", kMuted);
    const Lines value = TextLines(entry.value(), Resolve(entry.value_style(), {}));
    if (width - key_width >= std::min(MaxWidth(value), kNarrowestChild)) {
      Append(lines, Hang(key.PadTo(key_width), value, width));
    } else {
      Append(lines, key.Wrap(width));
      Append(lines, Hang(Line("  "), value, width));
    }
  }
  return lines;
}

Lines DrawList(const wire::ListWidget& list, int width) {
  const int digits = static_cast<int>(absl::StrCat(list.items_size()).size());
  Lines lines;
  int number = 0;
  for (const std::string& item : list.items()) {
    const Line marker(list.ordered() ? absl::StrFormat("%*d. ", digits, ++number) : "• ", kMuted);
    Append(lines, Hang(marker, TextLines(item, Resolve(list.style(), {})), width));
  }
  return lines;
}

Lines DrawTable(const wire::TableWidget& widget, int width) {
  Table table{.rule = true};
  for (const std::string& header : widget.headers()) table.header.emplace_back(header);
  for (const auto& row : widget.rows()) {
    Table::Row& cells = table.rows.emplace_back();
    for (const std::string& cell : row.cells()) cells.emplace_back(cell);
  }
  return table.Render(width);
}

bool IsIndeterminate(const wire::ProgressWidget& progress) {
  return std::isnan(progress.fraction()) || progress.fraction() < 0;
}

Lines DrawProgress(const wire::ProgressWidget& progress, Space space) {
  const double fraction = std::min(progress.fraction(), 1.0);
  const std::string percent =
      IsIndeterminate(progress) ? "" : absl::StrFormat(" %3.0f%%", fraction * 100);
  const int room = space.width - static_cast<int>(percent.size());
  Lines lines;
  Line line(progress.label());
  if (line.width() + kNarrowestChild >= room && !line.empty()) {
    lines = std::exchange(line, Line()).Wrap(space.width);
  }
  if (!line.empty()) line.Add(" ");
  const int bar = std::clamp(room - line.width(), 1, kBarWidth);
  int start = 0;
  int filled = (bar + 3) / 4;
  if (IsIndeterminate(progress)) {
    const int travel = std::max(bar - filled, 1);
    start = std::abs((space.frame + travel * 3 / 2) % (2 * travel) - travel);
  } else {
    filled = static_cast<int>(std::lround(fraction * bar));
  }
  line.Add(Repeat("░", start), kMuted).Add(Repeat("█", filled), Resolve(progress.style(), kInfo));
  lines.push_back(line.Add(Repeat("░", bar - start - filled), kMuted).Add(percent));
  return lines;
}

Lines DrawDivider(const wire::DividerWidget& divider, int width) {
  Line line;
  if (!divider.label().empty()) line.Add("── ", kMuted).Add(divider.label()).Add(" ");
  return {line.Add(Repeat("─", width - line.width()), kMuted).Truncate(width)};
}

Line StatusGlyph(wire::StatusWidget::State state, int frame) {
  switch (state) {
    case wire::StatusWidget::STATE_RUNNING:
      return Line(Spinner(frame), kInfo);
    case wire::StatusWidget::STATE_SUCCESS:
      return Line("✓", kSuccess);
    case wire::StatusWidget::STATE_FAILED:
      return Line("✗", kError);
    default:
      return Line("•", kMuted);
  }
}

Lines DrawStatus(const wire::StatusWidget& status, Space space) {
  Line text(status.label());
  if (!status.detail().empty()) text.Add(text.empty() ? "" : "  ").Add(status.detail(), kMuted);
  return Hang(StatusGlyph(status.state(), space.frame).Add(" "), {text}, space.width);
}

Lines Draw(const wire::Widget& widget, Space space) {
  switch (widget.kind_case()) {
    case wire::Widget::kText:
      if (widget.text().text().empty()) return Lines(1);
      return WrapAll(TextLines(widget.text().text(), Resolve(widget.text().style(), {})),
                     space.width);
    case wire::Widget::kStack:
      return DrawStack(widget.stack(), space);
    case wire::Widget::kKeyValue:
      return DrawKeyValues(widget.key_value(), space.width);
    case wire::Widget::kList:
      return DrawList(widget.list(), space.width);
    case wire::Widget::kTable:
      return DrawTable(widget.table(), space.width);
    case wire::Widget::kProgress:
      return DrawProgress(widget.progress(), space);
    case wire::Widget::kDivider:
      return DrawDivider(widget.divider(), space.width);
    case wire::Widget::kStatus:
      return DrawStatus(widget.status(), space);
    case wire::Widget::KIND_NOT_SET:
      break;
  }
  return {};
}

bool Moves(const wire::Widget& widget) {
  return widget.status().state() == wire::StatusWidget::STATE_RUNNING ||
         IsIndeterminate(widget.progress()) ||
         std::ranges::any_of(widget.stack().children(), Moves);
}

}  // namespace

Lines RenderView(const wire::View& view, int width, string_view owner, int frame) {
  const Style style = Resolve(view.style(), {});
  Line title(view.title(), Bold(style));
  if (!owner.empty()) title.Add(absl::StrCat(title.empty() ? "" : " · ", owner), kMuted);
  const bool colored = style.tone != Tone::kDefault || style.foreground;
  return Frame(title, DrawColumn(view.widgets(), 0, {FrameInterior(width), frame}), width,
               colored ? Style{.tone = style.tone, .foreground = style.foreground} : kMuted);
}

bool IsAnimated(const wire::View& view) { return std::ranges::any_of(view.widgets(), Moves); }

string_view Spinner(int frame) {
  static constexpr std::array kFrames = {"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
  return kFrames[frame % kFrames.size()];
}

Lines FromWire(const google::protobuf::RepeatedPtrField<wire::Line>& lines) {
  Lines converted;
  for (const wire::Line& line : lines) {
    Line& out = converted.emplace_back();
    for (const wire::Span& span : line.spans()) out.Add(span.text(), Resolve(span.style(), {}));
  }
  return converted;
}

}  // namespace tau::render
