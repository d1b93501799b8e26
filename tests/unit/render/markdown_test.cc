#include "render/markdown.h"

#include <gmock/gmock.h>

#include "plain.h"
#include "render/layout.h"
#include "render/markdown_stream.h"

namespace tau::render {
namespace {

constexpr char kDocument[] = R"(# Plan

Some *text* with `code`, <b>tags</b> &amp; a [link](https://example.com).

1. first item that is long enough to wrap
   - nested
   - [x] done
2. second

> quoted
>
> twice

```sh
make	all

make test
```

| Name | Size |
| --- | ---: |
| 日本 | 7 |
)";

TEST(Markdown, DrawsEachKindOfBlock) {
  EXPECT_EQ(Plain(RenderMarkdown(kDocument, 36)), R"(
Plan

Some text with code, <b>tags</b> & a
link (https://example.com).

1. first item that is long enough to
   wrap
   ◦ nested
   ◦ [x] done
2. second

│ quoted
)"
                                                  "│ \n"
                                                  R"(│ twice

sh
  make    all
)"
                                                  "  \n"
                                                  R"(  make test

Name  Size
──────────
日本     7
)");
}

TEST(Markdown, StylesSpans) {
  EXPECT_EQ(ToAnsi(RenderMarkdown("**a *b*** ~~c~~", 20), Palette::kNoColor),
            "\x1b[1ma \x1b[0m\x1b[1;3mb\x1b[0m \x1b[9mc\x1b[0m\n");
}

TEST(Markdown, AnEntityCannotSmuggleAControlCharacter) {
  EXPECT_EQ(Plain(RenderMarkdown("&#27;]0;x&#x7;", 20)), "\n␛]0;x␇\n");
}

TEST(Markdown, DeepNestingStaysWithinTheWidth) {
  const Lines lines = RenderMarkdown(Repeat("> ", 5000) + "deep", 40);
  EXPECT_LE(MaxWidth(lines), 40);
  EXPECT_THAT(Plain(lines), testing::HasSubstr("deep"));
}

TEST(MarkdownStream, PiecesLookLikeTheWholeHoweverTheTextArrives) {
  std::string whole = Repeat(std::string(kDocument) + "\n", 2);
  for (int i = 1; i <= 30; ++i) whole += std::to_string(i) + ". item\n";
  whole += "\n````c\n" + Repeat("int x;\n\n```\n# not a heading\nint y;\n", 12) + "````\n\nThe end";
  for (const size_t chunk : {1, 7, 10000}) {
    MarkdownStream stream;
    Lines lines;
    const auto draw = [&](const MarkdownStream::Piece& piece) {
      if (!piece.joined && !lines.empty()) lines.emplace_back();
      Append(lines, RenderMarkdown(piece.markdown, 40));
    };
    for (size_t at = 0; at < whole.size(); at += chunk) {
      for (const auto& piece : stream.Append(string_view(whole).substr(at, chunk))) draw(piece);
      EXPECT_LT(stream.rest().markdown.size(), 200);
    }
    draw(stream.rest());
    EXPECT_EQ(Plain(lines), Plain(RenderMarkdown(whole, 40))) << chunk;
    EXPECT_EQ(stream.text(), whole);
  }
}

}  // namespace
}  // namespace tau::render
