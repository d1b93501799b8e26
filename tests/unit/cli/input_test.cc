#include <gmock/gmock.h>

#include "../support/scratch_dir.h"
#include "cli/chat/keys.h"
#include "cli/chat/prompt.h"
#include "render/ansi.h"

namespace tau::cli {
namespace {

using testing::ElementsAre;

TEST(KeyDecoder, GivesTheSameKeysHoweverTheBytesAreSplit) {
  const std::string bytes =
      "a/é\r\n\x0f\x1b[A\x1bOB\x1b[1;5D\x1b[3~\x1b[Z\x1b[13;2u\x1b[27;2;13~\033b\x1b[99x"
      "\x1b[200~one\r\x1b[Atwo\x1b[201~\x1b[12;1R\x7f";
  for (size_t chunk = 1; chunk <= bytes.size(); ++chunk) {
    KeyDecoder decoder;
    std::vector<std::string> names;
    for (size_t at = 0; at < bytes.size(); at += chunk) {
      for (const Key& key : decoder.Feed(bytes.substr(at, chunk))) {
        names.push_back(key.name == Key::kPaste ? key.text : key.name);
      }
    }
    ASSERT_THAT(names, ElementsAre("a", "slash", "é", "enter", "ctrl+j", "ctrl+o", "up", "down",
                                   "ctrl+left", "delete", "shift+tab", "shift+enter", "shift+enter",
                                   "alt+b", "one\n\x1b[Atwo", Key::kCursorReport, "backspace"));
  }
}

TEST(KeyDecoder, ALoneEscapeIsAKeyOnlyOnceNothingFollows) {
  KeyDecoder decoder;
  EXPECT_TRUE(decoder.Feed("\x1b").empty());
  ASSERT_TRUE(decoder.undecided());
  EXPECT_EQ(decoder.Flush().at(0).name, "escape");
}

TEST(KeyDecoder, AByteThatStartsNoCharacterLeavesTheNextKeysAsTheyAre) {
  std::vector<std::string> texts;
  for (const Key& key : KeyDecoder().Feed("\xE9t\r")) texts.push_back(key.text);
  EXPECT_THAT(texts, ElementsAre("\uFFFD", "t", ""));
}

class PromptTest : public testing::Test {
 protected:
  // Gives what the keys sent, if anything.
  std::string Type(string_view bytes) {
    std::string sent;
    for (const Key& key : KeyDecoder().Feed(bytes)) {
      if (const auto submission = prompt.Handle(key, false)) sent = submission->text;
    }
    return sent;
  }

  ScratchDir dir;
  const std::string history = dir / "history";
  Prompt prompt{history};
};

TEST_F(PromptTest, EditsWithTheEmacsKeys) {
  EXPECT_EQ(Type("one two 日本語\x7f\x1b[D\x1b[3~\r"), "one two 日");
  EXPECT_EQ(Type("one two three\x17\x01\x19 \r"), "three one two");
  EXPECT_EQ(Type("one two\033b\x0b\x02\x02X\r"), "onXe");
  EXPECT_EQ(Type("gone\x15kept\x04\r"), "kept");
  EXPECT_EQ(Type("\x7f\x1b[3~\x1b[D\x1b[Cfine\r"), "fine");
}

TEST_F(PromptTest, MovesAmongLinesBeforeItRecalls) {
  Type("old\r");
  EXPECT_EQ(Type("abc\nd\\\refg\x1b[A\x1b[AX\r"), "aXbc\nd\nefg");
  const std::string draft(5000, 'x');
  Type("\x1b[200~" + draft + "\x1b[201~\x01\x1b[A\x1b[A\x1b[A\x1b[A");
  EXPECT_EQ(prompt.text(), "old");
  EXPECT_EQ(Type("\x1b[B\x1b[B\r"), draft);
}

TEST_F(PromptTest, AnotherChatFindsTheHistory) {
  Type("first\nof two\rsecond\rsecond\r");
  EXPECT_THAT(PromptHistory(history).entries(), ElementsAre("first\nof two", "second"));
}

TEST_F(PromptTest, PutsTheCursorAfterWideAndWrappedText) {
  Type("one two 日本語");
  const Frame frame = prompt.Draw("", 12, 5);
  EXPECT_EQ(ToAnsi(frame.lines, render::Palette::kPlain), "❯ one two\n  日本語\n");
  EXPECT_EQ(frame.cursor, (Cursor{1, 8}));
}

TEST_F(PromptTest, CompletesCommandsButLeavesArgumentsAlone) {
  api::ListCommandsResponse commands;
  commands.add_commands()->set_name("greeting");
  wire::Command& greet = *commands.add_commands();
  greet.set_name("greet");
  greet.add_subcommands()->set_name("panel");
  prompt.SetCommands(commands);
  EXPECT_EQ(Type("/GR\r"), "/greeting");
  EXPECT_EQ(Type("/greet\r"), "/greet");
  EXPECT_EQ(Type("/gr\x1b[B\tp\t\r"), "/greet panel");
  EXPECT_EQ(Type("/greet p\r"), "/greet p");
}

}  // namespace
}  // namespace tau::cli
