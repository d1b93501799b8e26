#include "render/line.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "plain.h"
#include "render/diff.h"
#include "render/layout.h"
#include "render/table.h"

namespace tau::render {
namespace {

TEST(Line, MeasuresColumns) {
  EXPECT_EQ(Line("日本語").width(), 6);
  EXPECT_EQ(Line("e\u0301").width(), 1);
  EXPECT_EQ(Line("a🎉").width(), 3);
}

TEST(Line, CannotSteerATerminal) {
  EXPECT_EQ(ToAnsi(Line("a\x1b]0;title\x07\r\x1b[31mb\nc\xff"), Palette::kTrueColor),
            "a␛]0;title␇␍b c\uFFFD");
}

TEST(Line, WrapsAtSpacesAndKeepsStyles) {
  const Lines rows = Line("one ").Add("two three", kBold).Add(" abcdefghij").Wrap(8);
  EXPECT_EQ(ToAnsi(rows, Palette::kNoColor),
            "one \x1b[1mtwo\x1b[0m\n\x1b[1mthree\x1b[0m\nabcdefgh\nij\n");
}

TEST(Line, NeverSplitsAWideCharacter) {
  EXPECT_EQ(Plain(Line("日本語").Fold(5)), "\n日本\n語\n");
  EXPECT_EQ(Line("日本語").Truncate(4).text(), "日…");
}

TEST(Line, WrappingFitsAndLosesNothingButSpaces) {
  EXPECT_TRUE(rc::check([] {
    const std::string text =
        absl::StrJoin(*rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
                          "a", "word", " ", "  ", "日本", "🎉", "e\u0301")),
                      "");
    const int width = *rc::gen::inRange(2, 30);
    const Lines rows = Line(text).Wrap(width);
    RC_ASSERT(MaxWidth(rows) <= width);
    RC_ASSERT(absl::StrReplaceAll(Plain(rows), {{" ", ""}, {"\n", ""}}) ==
              absl::StrReplaceAll(text, {{" ", ""}}));
  }));
}

TEST(Layout, ExpandsTabsAndReadsCrlf) {
  EXPECT_EQ(Plain(TextLines("a\tb\r\n\tc\n")), "\na   b\n    c\n");
}

TEST(Layout, WrapsUnderTheLastColumn) {
  EXPECT_EQ(
      Plain(WrapAligned(TextLines("/new   Start a new session\n\nplain words that wrap"), 18)),
      "\n/new   Start a new\n       session\n\nplain words that\nwrap\n");
}

TEST(Ansi, FollowsTheTerminalAndNoColor) {
  const auto draw = [](bool terminal, const std::vector<std::string>& variables) {
    return ToAnsi(Line("x", {.foreground = 0xFF8700, .bold = true}),
                  ChoosePalette(terminal, Environment::FromEntries(variables)));
  };
  EXPECT_EQ(draw(true, {"COLORTERM=truecolor"}), "\x1b[1;38;2;255;135;0mx\x1b[0m");
  EXPECT_EQ(draw(true, {"NO_COLOR="}), "\x1b[1;38;5;208mx\x1b[0m");
  EXPECT_EQ(draw(true, {"NO_COLOR=1"}), "\x1b[1mx\x1b[0m");
  EXPECT_EQ(draw(true, {"TERM=dumb"}), "x");
  EXPECT_EQ(draw(false, {}), "x");
}

TEST(Table, AlignsThenWrapsThenBecomesAList) {
  const Table table{.header = {Line("Name"), Line("N"), Line("Note")},
                    .rows = {{Line("日本"), Line("100"), Line("a rather long note")}, {Line("b")}},
                    .align_right = {false, true}};
  EXPECT_EQ(Plain(table.Render(80)), "\nName    N  Note\n日本  100  a rather long note\nb\n");
  EXPECT_EQ(Plain(table.Render(21)),
            "\nName    N  Note\n日本  100  a rather\n           long note\nb\n");
  EXPECT_EQ(Plain(table.Render(14)),
            "\nName: 日本\nN: 100\nNote: a rather\nlong note\n\nName: b\n");
}

TEST(Diff, ShowsChangesWithTheirSurroundings) {
  EXPECT_EQ(Plain(RenderDiff("1\n2\n3\n4\n5\n6\n7\n8\n9", "1\n2\n3\nfour\n5\nand\n6\n7\n8\n9", 20)),
            "\n  …\n  2\n  3\n- 4\n+ four\n  5\n+ and\n  6\n  7\n  …\n");
  EXPECT_EQ(Plain(RenderDiff("", "new", 20)), "\n+ new\n");
}

}  // namespace
}  // namespace tau::render
