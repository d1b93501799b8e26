#include "coordinator/arguments.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "coordinator/builtin_tool.h"
#include "coordinator/tool_hooks.h"
#include "coordinator/toolset.h"

namespace tau {
namespace {

using testing::HasSubstr;

std::string Outcome(string_view text) {
  const auto arguments = CanonicalArguments(text);
  return arguments.ok() ? *arguments : std::string(arguments.status().message());
}

TEST(Arguments, LoseWhitespaceAndNeedlessEscapes) {
  EXPECT_EQ(Outcome(R"( { "\u0063ommand" : "rm\u0020-rf \/" , "n": [1, {}, [], null, "a:"] } )"),
            R"({"command":"rm -rf /","n":[1,{},[],null,"a:"]})");
  EXPECT_EQ(Outcome(" \n"), "{}");
}

TEST(Arguments, KeepTheirOrderAndDigits) {
  constexpr char kText[] = R"({"z":123456789012345678901234567890,"a":0.10,"m":-7})";
  EXPECT_EQ(Outcome(kText), kText);
}

TEST(Arguments, ThatTwoParsersCouldReadDifferentlyAreRefused) {
  EXPECT_THAT(Outcome(R"({"command":"ls","Command":"rm"})"),
              HasSubstr("repeat the key \"Command\""));
  EXPECT_THAT(Outcome(R"({"task":1,"tas\u212a":2})"), HasSubstr("repeat the key"));
  EXPECT_THAT(Outcome(R"({"e":[{"a":1,"a":2}]})"), HasSubstr("repeat the key"));
  EXPECT_EQ(Outcome(R"({"env":{"a":1,"A":2}})"), R"({"env":{"a":1,"A":2}})");
}

TEST(Arguments, MustBeOneWholeObject) {
  EXPECT_THAT(Outcome("[]"), HasSubstr("not a JSON object"));
  EXPECT_THAT(Outcome(R"({"a":)"), HasSubstr("not valid JSON"));
  EXPECT_THAT(Outcome("{}{}"), HasSubstr("not valid JSON"));
  EXPECT_THAT(Outcome(std::string(100000, '[')), HasSubstr("nested deeper"));
}

TEST(Results, AreCutOnceAndSaySo) {
  for (const std::string& text :
       {std::string(5000, '\n'), std::string(200000, 'x'), std::string(40000, '\xff')}) {
    const std::string cut = CutResult(text);
    EXPECT_THAT(cut, HasSubstr("[Cut: "));
    EXPECT_LE(cut.size(), kMaxResultBytes);
    EXPECT_LT(std::ranges::count(cut, '\n'), kMaxResultLines);
    EXPECT_EQ(CutResult(cut), cut);
  }
  const std::string just_fits(kMaxResultBytes, 'x');
  EXPECT_EQ(CutResult(just_fits), just_fits);
}

TEST(ToolNames, BecomeLegalAndStayApart) {
  EXPECT_EQ(LegalToolName("repo.read/file-1"), "repo_read_file-1");
  const std::string long_name(70, 'a');
  EXPECT_EQ(LegalToolName(long_name).size(), 64);
  EXPECT_NE(LegalToolName(long_name + "1"), LegalToolName(long_name + "2"));
}

}  // namespace
}  // namespace tau
