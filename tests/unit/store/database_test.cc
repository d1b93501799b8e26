#include "store/database.h"

#include <gmock/gmock.h>

#include <thread>
#include <vector>

#include "../support/scratch_dir.h"
#include "file_size_limit.h"
#include "store/migrations.h"
#include "store/sqlite.h"

namespace tau {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DatabaseTest : public testing::Test {
 protected:
  void Reopen() {
    db.reset();
    db = Database::Open(path, {.max_bytes = 3500, .now = [this] { return now; }}).value();
  }
  void SetUp() override { Reopen(); }

  absl::Status Save(const std::string& id, const std::vector<std::string>& texts = {}) {
    api::SessionInfo session;
    session.set_id(id);
    std::vector<api::Message> messages;
    for (const std::string& text : texts) messages.emplace_back().set_content(text);
    return db->Save(session, messages, {});
  }

  std::vector<std::string> Texts(const std::string& id) {
    const api::GetSessionResponse loaded = db->Load(id).value();
    std::vector<std::string> texts;
    for (const api::Message& message : loaded.messages()) texts.push_back(message.content());
    return texts;
  }

  void SaveTrace(const std::string& id, int turn, const std::string& note = "") {
    api::Trace trace;
    trace.set_session_id(id);
    trace.set_turn(turn);
    trace.add_steps()->set_note(note);
    ASSERT_EQ(db->SaveTrace(trace), absl::OkStatus());
  }

  ScratchDir dir;
  std::string path = dir / "taud.db";
  absl::Time now = absl::FromUnixSeconds(1'800'000'000);
  std::unique_ptr<Database> db;
};

TEST_F(DatabaseTest, SessionsSurviveReopeningInOrder) {
  ASSERT_TRUE(Save("a", {"one", ""}).ok());
  ASSERT_TRUE(Save("b", {"other"}).ok());
  api::SessionInfo session;
  session.set_id("a");
  session.set_title("renamed");
  wire::SessionEntry entry;
  entry.set_data_json("{}");
  ASSERT_TRUE(db->Save(session, {}, {&entry, 1}).ok());
  Reopen();

  EXPECT_THAT(Texts("a"), ElementsAre("one", ""));
  EXPECT_EQ(db->Load("a")->entries(0).data_json(), "{}");
  const auto sessions = db->List().value();
  ASSERT_EQ(sessions.size(), 2);
  EXPECT_EQ(sessions[0].title(), "renamed");
}

TEST_F(DatabaseTest, FilesArePrivateAndUseAWriteAheadLog) {
  ASSERT_TRUE(Save("a").ok());
  EXPECT_EQ(dir.Mode("taud.db"), 0600);
  EXPECT_EQ(dir.Mode("taud.db-wal"), 0600);
}

TEST_F(DatabaseTest, ResolvesAUniqueStartOfAnId) {
  for (const char* id : {"ab", "abc", "abd", "x1"}) ASSERT_TRUE(Save(id).ok());
  EXPECT_EQ(db->ResolveId("x").value(), "x1");
  EXPECT_EQ(db->ResolveId("ab").value(), "ab");
  EXPECT_TRUE(absl::IsInvalidArgument(db->ResolveId("a").status()));
  for (const char* prefix : {"", "%", "_1", "z"}) {
    EXPECT_TRUE(absl::IsNotFound(db->ResolveId(prefix).status())) << prefix;
  }
}

TEST_F(DatabaseTest, DeletingASessionTakesItsMessagesAndTraces) {
  ASSERT_TRUE(Save("a", {"old"}).ok());
  SaveTrace("a", 1);
  ASSERT_TRUE(db->Delete("a").ok());
  EXPECT_TRUE(absl::IsNotFound(db->Delete("a")));
  EXPECT_TRUE(absl::IsNotFound(db->Load("a").status()));
  EXPECT_TRUE(absl::IsNotFound(db->LoadTrace("a", 1).status()));
  ASSERT_TRUE(Save("a", {"new"}).ok());
  EXPECT_THAT(Texts("a"), ElementsAre("new"));
}

TEST_F(DatabaseTest, ASaveThatCouldNotBeReadBackIsRefusedWhole) {
  ASSERT_TRUE(Save("a", {"kept"}).ok());
  EXPECT_FALSE(Save("a", {"fine", "\xff"}).ok());
  EXPECT_THAT(Texts("a"), ElementsAre("kept"));
}

TEST_F(DatabaseTest, AFailedWriteLosesNothingAndLaterWritesWork) {
  ASSERT_TRUE(Save("a", {"kept"}).ok());
  {
    const FileSizeLimit limit(200'000);
    EXPECT_THAT(Save("a", {std::string(1'000'000, 'x')}).ToString(), HasSubstr(path));
    EXPECT_THAT(Texts("a"), ElementsAre("kept"));
  }
  ASSERT_TRUE(Save("a", {"later"}).ok());
  Reopen();
  EXPECT_THAT(Texts("a"), ElementsAre("kept", "later"));
}

TEST_F(DatabaseTest, ThreadsKeepTheirOwnOrder) {
  {
    std::vector<std::jthread> threads;
    for (const char* id : {"a", "b", "c"}) {
      threads.emplace_back([this, id] {
        for (const char* text : {"1", "2", "3"}) EXPECT_TRUE(Save(id, {text}).ok());
      });
    }
  }
  for (const char* id : {"a", "b", "c"}) EXPECT_THAT(Texts(id), ElementsAre("1", "2", "3"));
}

TEST_F(DatabaseTest, FindsTracesBySessionAndTurn) {
  EXPECT_TRUE(absl::IsNotFound(db->LoadTrace("", 0).status()));
  SaveTrace("alpha", 1, "replaced");
  SaveTrace("alpha", 2);
  SaveTrace("alpha", 1, "final");
  SaveTrace("beta", 7);
  EXPECT_EQ(db->LoadTrace("", 0).value().session_id(), "beta");
  EXPECT_EQ(db->LoadTrace("al", 0).value().turn(), 2);
  EXPECT_EQ(db->LoadTrace("alpha", 1).value().steps(0).note(), "final");
  EXPECT_THAT(db->LoadTrace("alpha", 3).status().ToString(), HasSubstr("turn 3"));
}

TEST_F(DatabaseTest, TheOldestTracesGoWhenOverTheSizeLimit) {
  for (int turn = 1; turn <= 5; ++turn) SaveTrace("a", turn, std::string(1000, 'x'));
  EXPECT_FALSE(db->LoadTrace("a", 2).ok());
  EXPECT_TRUE(db->LoadTrace("a", 3).ok());
}

TEST_F(DatabaseTest, TracesExpire) {
  SaveTrace("a", 1);
  now += absl::Hours(6 * 24);
  SaveTrace("a", 2);
  now += absl::Hours(2 * 24);
  EXPECT_FALSE(db->LoadTrace("a", 1).ok());
  Reopen();
  now -= absl::Hours(8 * 24);
  EXPECT_FALSE(db->LoadTrace("a", 1).ok()) << "it was hidden, not deleted";
  EXPECT_TRUE(db->LoadTrace("a", 2).ok());
}

TEST_F(DatabaseTest, RemembersAndForgetsPlugins) {
  const std::map<std::string, PluginRecord> records = {
      {"one", {.guard = true, .sha256 = "ab", .name = "first"}}, {"two", {.enabled = false}}};
  for (const auto& [file, record] : records) ASSERT_TRUE(db->SaveRecord(file, record).ok());
  Reopen();
  EXPECT_EQ(db->LoadRecords().value(), records);
  ASSERT_TRUE(db->SaveRecord("one", {}).ok());
  EXPECT_THAT(db->LoadRecords().value(), ElementsAre(testing::Key("two")));
}

TEST_F(DatabaseTest, ANewerDatabaseIsRefusedUnchanged) {
  db.reset();
  ASSERT_TRUE(Sqlite::Open(path)->RunScript("PRAGMA user_version = 99").ok());
  const std::string before = dir.Read("taud.db");
  EXPECT_THAT(Database::Open(path).status().ToString(), HasSubstr("newer taud"));
  EXPECT_EQ(dir.Read("taud.db"), before);
}

TEST_F(DatabaseTest, AFileThatIsNoDatabaseIsRefusedUnchanged) {
  const std::string text(5000, 'x');
  dir.Write("other.db", text);
  EXPECT_THAT(Database::Open(dir / "other.db").status().ToString(), HasSubstr("move it away"));
  EXPECT_EQ(dir.Read("other.db"), text);
}

TEST_F(DatabaseTest, ReadsRowsAsVersionOneWroteThem) {
  {
    Sqlite old = Sqlite::Open(dir / "old.db").value();
    ASSERT_TRUE(Migrate(old, Migrations().first(1)).ok());
    ASSERT_TRUE(old.RunScript("INSERT INTO sessions VALUES ('s', 1, x'0a0173');"
                              "INSERT INTO messages VALUES (1, 's', x'1a026869')")
                    .ok());
  }
  path = dir / "old.db";
  Reopen();
  EXPECT_THAT(Texts("s"), ElementsAre("hi"));
}

TEST(MigrationTest, RunsOnlyTheMissingScriptsAllOrNone) {
  const ScratchDir dir;
  Sqlite sqlite = Sqlite::Open(dir / "db").value();
  const std::vector<const char*> scripts = {"CREATE TABLE t (n); INSERT INTO t VALUES (1)",
                                            "UPDATE t SET n = n + 1", "nonsense"};
  ASSERT_TRUE(Migrate(sqlite, std::span(scripts).first(1)).ok());
  EXPECT_FALSE(Migrate(sqlite, scripts).ok());
  EXPECT_EQ(sqlite.QueryInteger("SELECT n FROM t").value(), 1);
  for (int i = 0; i < 2; ++i) ASSERT_TRUE(Migrate(sqlite, std::span(scripts).first(2)).ok());
  EXPECT_EQ(sqlite.QueryInteger("SELECT n FROM t").value(), 2);
}

TEST(SqliteTest, SaysThatTheDiskIsFull) {
  const ScratchDir dir;
  Sqlite sqlite = Sqlite::Open(dir / "db").value();
  ASSERT_TRUE(sqlite.RunScript("CREATE TABLE t (n); PRAGMA max_page_count = 4").ok());
  const absl::Status status = sqlite.Transact(Durability::kSynced, [&] {
    return sqlite.Run("INSERT INTO t VALUES (zeroblob(99999))", {});
  });
  EXPECT_TRUE(absl::IsResourceExhausted(status));
  EXPECT_THAT(status.ToString(), HasSubstr("the disk is full"));
}

}  // namespace
}  // namespace tau
