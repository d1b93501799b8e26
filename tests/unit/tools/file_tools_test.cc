#include <sys/stat.h>

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "tool_test.h"

namespace tau {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

using ReadTest = ToolTest;
using WriteTest = ToolTest;
using DocsTest = ToolTest;

TEST_F(ReadTest, GivesTheTextWithoutItsByteOrderMark) {
  dir.Write("f", "\xEF\xBB\xBFone\r\ntwo");
  EXPECT_EQ(Succeeds(ReadTool(), {{"path", "f"}}), "one\r\ntwo");
  workplace.environment.Set("HOME", dir.path());
  EXPECT_EQ(Succeeds(ReadTool(), {{"path", "~/f"}, {"offset", 2.0}}), "two");
  dir.Write("f", "");
  EXPECT_EQ(Succeeds(ReadTool(), {{"path", dir / "f"}}), "");
}

TEST_F(ReadTest, FollowingTheOffsetsGivesTheWholeFile) {
  std::string whole;
  for (int i = 0; i < 9000; ++i) absl::StrAppend(&whole, i, std::string(i / 200, 'x'), "é\n");
  dir.Write("f", whole);
  std::string seen;
  for (int offset = 1; offset != 0;) {
    const std::string page = Succeeds(ReadTool(), {{"path", "f"}, {"offset", offset}});
    const size_t note = page.find("\n[Lines");
    seen += page.substr(0, note);
    offset = note == std::string::npos ? 0 : std::stoi(page.substr(page.rfind('=') + 1));
  }
  EXPECT_EQ(seen, whole);
}

TEST_F(ReadTest, HonoursLimitAndNamesTheLastLine) {
  dir.Write("f", "a\nb\nc\n");
  EXPECT_EQ(Succeeds(ReadTool(), {{"path", "f"}, {"offset", 2}, {"limit", 1}}),
            "b\n\n[Lines 2 to 2. Continue with offset=3.]");
  EXPECT_THAT(Fails(ReadTool(), {{"path", "f"}, {"offset", 4}}), EndsWith("last line is 3"));
  dir.Write("f", "a\nb");
  EXPECT_THAT(Fails(ReadTool(), {{"path", "f"}, {"offset", 1e15}}), EndsWith("last line is 2"));
}

TEST_F(ReadTest, OneLongLineYieldsItsStart) {
  dir.Write("f", "start" + std::string(300'000, '\xff') + "\nnext\n");
  const std::string text = Succeeds(ReadTool(), {{"path", "f"}});
  EXPECT_THAT(text, StartsWith("start"));
  EXPECT_THAT(text, HasSubstr("offset=2"));
  EXPECT_EQ(Succeeds(ReadTool(), {{"path", "f"}, {"offset", 2}}), "next\n");
}

TEST_F(ReadTest, SaysWhyItCannotRead) {
  dir.Write("binary", std::string("a\0b", 3));
  ASSERT_EQ(mkfifo((dir / "fifo").c_str(), 0600), 0);
  EXPECT_THAT(Fails(ReadTool(), {{"path", "binary"}}), HasSubstr("binary or UTF-16"));
  EXPECT_THAT(Fails(ReadTool(), {{"path", "fifo"}}), HasSubstr("not a regular file"));
  EXPECT_THAT(Fails(ReadTool(), {{"path", "."}}), HasSubstr("is a directory"));
  EXPECT_THAT(Fails(ReadTool(), {{"path", "absent"}}), HasSubstr("absent: No such file"));
  EXPECT_THAT(Fails(ReadTool(), {{"path", std::string("binary\0.txt", 11)}}),
              HasSubstr("path must"));
}

TEST_F(WriteTest, MakesFoldersAndCountsCharacters) {
  const auto result = Call(WriteTool(), {{"path", "a/b/f"}, {"content", "né"}});
  EXPECT_EQ(dir.Read("a/b/f"), "né");
  EXPECT_EQ(Json::parse(result.details_json()), (Json{{"path", dir / "a/b/f"}, {"characters", 2}}));
}

TEST_F(WriteTest, FollowsALinkAndKeepsPermissions) {
  dir.Write("script", "old");
  chmod((dir / "script").c_str(), 0750);
  std::filesystem::create_symlink("script", dir / "link");
  Succeeds(WriteTool(), {{"path", "link"}, {"content", "new"}});
  EXPECT_EQ(dir.Read("script"), "new");
  EXPECT_EQ(dir.Mode("script"), 0750);
}

TEST_F(WriteTest, ReplacesNothingButARegularFile) {
  ASSERT_EQ(mkfifo((dir / "fifo").c_str(), 0600), 0);
  for (const char* path : {"fifo", ".", "folder/", "missing/.", "missing/../fifo"}) {
    EXPECT_THAT(Fails(WriteTool(), {{"path", path}, {"content", ""}}), HasSubstr("not a regular"));
  }
  EXPECT_TRUE(std::filesystem::is_fifo(dir / "fifo"));
  EXPECT_FALSE(std::filesystem::exists(dir / "missing"));
}

class EditTest : public ToolTest {
 protected:
  static Json Edit(const std::string& old_text, const std::string& new_text, bool all = false) {
    return {{"old_text", old_text}, {"new_text", new_text}, {"replace_all", all}};
  }

  std::string Edited(const std::string& text, const std::vector<Json>& edits) {
    dir.Write("f", text);
    Succeeds(EditTool(), {{"path", "f"}, {"edits", edits}});
    return dir.Read("f");
  }

  std::string Refusal(const std::string& text, const std::vector<Json>& edits) {
    dir.Write("f", text);
    std::string message = Fails(EditTool(), {{"path", "f"}, {"edits", edits}});
    EXPECT_EQ(dir.Read("f"), text);
    return message;
  }
};

TEST_F(EditTest, MatchesEachEditAgainstTheOriginal) {
  EXPECT_EQ(Edited("left right", {Edit("right", "left"), Edit("left", "right")}), "right left");
  EXPECT_EQ(Edited("aaaaa", {Edit("aa", "aab", true)}), "aabaaba");
}

TEST_F(EditTest, KeepsLineEndingsAndOtherBytes) {
  EXPECT_EQ(Edited("\xEF\xBB\xBFx\r\ny\r\n\xff\r\n", {Edit("x\ny", "1\n2\n3")}),
            "\xEF\xBB\xBF"
            "1\r\n2\r\n3\r\n\xff\r\n");
  EXPECT_EQ(Edited("x\r\ny\r\nz", {Edit("\r\ny\r\n", "\r\n"), Edit("z", "1\n2")}), "x\r\n1\r\n2");
  EXPECT_EQ(Edited("x\r\nx\nx\r\n", {Edit("x", "1\n2", true)}), "1\r\n2\r\n1\n2\n1\r\n2\r\n");
}

TEST_F(EditTest, OneBadEditChangesNothingAndIsNamed) {
  EXPECT_THAT(Refusal("a b", {Edit("a", "x"), Edit("c", "x")}),
              HasSubstr("edits[1].old_text was not found"));
  EXPECT_THAT(Refusal("a\nb\na", {Edit("a", "x")}), HasSubstr("lines 1 and 3"));
  EXPECT_THAT(Refusal("aaa", {Edit("aa", "x")}), HasSubstr("more than once"));
  EXPECT_THAT(Refusal("abc", {Edit("ab", "x"), Edit("bc", "x")}), HasSubstr("overlap"));
  EXPECT_THAT(Refusal("a", {Edit("", "x", true)}), HasSubstr("is empty"));
  EXPECT_THAT(Refusal(std::string(1000, 'a'), {Edit("a", std::string(100'000, 'b'), true)}),
              HasSubstr("over the limit"));
}

TEST_F(DocsTest, ListsReadsAndSearchesTheManual) {
  EXPECT_THAT(Succeeds(DocsTool(), Json::object()), testing::ContainsRegex("tools.md +Built-in"));
  for (const char* path : {"tools.md", "docs/Tools"}) {
    EXPECT_THAT(Succeeds(DocsTool(), {{"path", path}}), StartsWith("# Built-in tools"));
  }
  EXPECT_THAT(Succeeds(DocsTool(), {{"query", "REPLACE_ALL overlap"}}), HasSubstr("tools.md:"));
  EXPECT_THAT(Succeeds(DocsTool(), {{"query", "replace_all"}, {"path", "storage"}}),
              StartsWith("Nothing matches"));
  EXPECT_THAT(Succeeds(DocsTool(), {{"query", "zzzz replace_all"}}),
              StartsWith("No line has every"));
  EXPECT_THAT(Fails(DocsTool(), {{"path", "../README.md"}}), HasSubstr("The pages are: "));
}

}  // namespace
}  // namespace tau
