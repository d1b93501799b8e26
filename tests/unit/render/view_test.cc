#include "render/view.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include "plain.h"

namespace tau::render {
namespace {

using testing::HasSubstr;

wire::View ViewOf(const std::string& text) {
  wire::View view;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &view));
  return view;
}

constexpr char kGallery[] = R"(
  title: "Build"
  widgets { text { text: "日本語 text" } }
  widgets { key_value { entries { key: "os" value: "linux" } entries { key: "cores" value: "2" } } }
  widgets { list { items: "one" items: "two" ordered: true } }
  widgets { table { headers: "Step" headers: "Time" rows { cells: "link" cells: "3s" } } }
  widgets { progress { label: "done" fraction: 0.5 } }
  widgets { divider { label: "States" } }
  widgets { }
  widgets { stack { direction: DIRECTION_HORIZONTAL gap: 2
    children { status { state: STATE_SUCCESS label: "ok" } }
    children { stack { children { status { state: STATE_FAILED label: "bad" detail: "why" } }
                       children { status { state: STATE_RUNNING label: "busy" } } } } } })";

TEST(View, DrawsAllEightWidgetsAndSkipsAnUnknownOne) {
  EXPECT_EQ(Plain(RenderView(ViewOf(kGallery), 26, "ci")), R"(
╭─ Build · ci ───────────╮
│ 日本語 text            │
│ os:    linux           │
│ cores: 2               │
│ 1. one                 │
│ 2. two                 │
│ Step  Time             │
│ ──────────             │
│ link  3s               │
│ done ██████░░░░░░  50% │
│ ── States ──────────── │
│ ✓ ok  ✗ bad  why       │
│       ⠋ busy           │
╰────────────────────────╯
)");
}

TEST(View, EveryLineHasExactlyTheWidth) {
  for (int width = 5; width < 120; ++width) {
    for (const Line& line : RenderView(ViewOf(kGallery), width)) ASSERT_EQ(line.width(), width);
  }
}

TEST(View, AHexColorOverridesTheToneAndABadOneIsIgnored) {
  const std::string drawn = ToAnsi(RenderView(ViewOf(R"(
    widgets { text { text: "a" style { tone: TONE_ERROR fg_hex: "#0a0" bg_hex: "#010203" } } }
    widgets { text { text: "b" style { tone: TONE_WARN fg_hex: "red" underline: true } } })"),
                                              20),
                                   Palette::kTrueColor);
  EXPECT_THAT(drawn, HasSubstr("\x1b[38;2;0;170;0;48;2;1;2;3ma"));
  EXPECT_THAT(drawn, HasSubstr("\x1b[4;33mb"));
}

TEST(View, WildNumbersDoNoHarm) {
  const Lines lines = RenderView(ViewOf(R"(
    widgets { progress { fraction: inf } }
    widgets { progress { fraction: nan } }
    widgets { stack { gap: 2000000000 children { text { text: "a" } } children { divider {} } } }
    widgets { stack { gap: -5 direction: DIRECTION_HORIZONTAL } })"),
                                 30);
  EXPECT_THAT(Plain(lines), HasSubstr("100%"));
  EXPECT_LT(lines.size(), 20);
}

TEST(View, DeepStacksAreDrawnWithoutExponentialWork) {
  wire::View view;
  wire::Widget* widget = view.add_widgets();
  for (int depth = 0; depth < 60; ++depth) {
    widget->mutable_stack()->set_direction(wire::StackWidget::DIRECTION_HORIZONTAL);
    widget = widget->mutable_stack()->add_children();
  }
  widget->mutable_text()->set_text("core");
  EXPECT_THAT(Plain(RenderView(view, 30)), HasSubstr("core"));
}

TEST(View, OnlyWorkInProgressMoves) {
  const wire::View waiting = ViewOf("widgets { progress { fraction: -1 } }");
  EXPECT_TRUE(IsAnimated(waiting));
  EXPECT_NE(Plain(RenderView(waiting, 30, "", 0)), Plain(RenderView(waiting, 30, "", 1)));
  EXPECT_FALSE(IsAnimated(ViewOf("widgets { progress { fraction: 0 } }")));
}

}  // namespace
}  // namespace tau::render
