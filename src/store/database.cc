#include "store/database.h"

#include <map>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "store/migrations.h"
#include "store/sqlite.h"

namespace tau {
namespace {

// A message with invalid UTF-8 serializes but does not parse, and would lock its whole session.
template <typename Proto>
absl::StatusOr<std::string> Encode(const Proto& proto) {
  std::string bytes = proto.SerializeAsString();
  if (Proto().ParseFromString(bytes)) return bytes;
  return absl::InvalidArgumentError("cannot store text that is not valid UTF-8");
}

absl::Status NoSuchSession(const std::string& id) {
  return absl::NotFoundError(absl::StrCat("there is no session \"", ValidUtf8(Abbreviate(id, 80)),
                                          "\". `tauctl sessions` lists them."));
}

class SqliteDatabase : public Database {
 public:
  SqliteDatabase(Sqlite sqlite, TraceRetention retention)
      : retention_(std::move(retention)), sqlite_(std::move(sqlite)) {
    // On a full disk these fail, and the sessions must still be readable.
    sqlite_.Transact(Durability::kSynced, [&] { return AdoptQueued(); }).IgnoreError();
    sqlite_.Transact(Durability::kUnsynced, [&] { return DropOldTraces(); }).IgnoreError();
  }

  absl::Status Save(const api::SessionInfo& session, std::span<const api::Message> messages,
                    std::span<const wire::SessionEntry> entries) override {
    TAU_ASSIGN_OR_RETURN(const std::string body, Encode(session));
    const absl::MutexLock lock(&mu_);
    return sqlite_.Transact(Durability::kSynced, [&] {
      TAU_RETURN_IF_ERROR(sqlite_.Run(
          "INSERT INTO sessions VALUES (?, (SELECT ifnull(max(save_order), 0) + 1 FROM sessions), "
          "?) ON CONFLICT (id) DO UPDATE SET save_order = excluded.save_order, "
          "body = excluded.body",
          {session.id(), SqlBlob{body}}));
      TAU_RETURN_IF_ERROR(Append("messages", session.id(), messages));
      for (const api::Message& message : messages) TAU_RETURN_IF_ERROR(Unqueue(message.id()));
      return Append("entries", session.id(), entries);
    });
  }

  absl::Status SaveQueued(const std::string& session_id, const api::Message& message) override {
    TAU_ASSIGN_OR_RETURN(const std::string body, Encode(message));
    const absl::MutexLock lock(&mu_);
    return sqlite_.Transact(Durability::kSynced, [&] {
      return sqlite_.Run("INSERT INTO queued VALUES (NULL, ?, ?, ?)",
                         {message.id(), session_id, SqlBlob{body}});
    });
  }

  absl::Status DropQueued(const std::string& message_id) override {
    const absl::MutexLock lock(&mu_);
    return sqlite_.Transact(Durability::kSynced, [&] { return Unqueue(message_id); });
  }

  absl::StatusOr<std::string> ResolveId(const std::string& prefix) override {
    const absl::MutexLock lock(&mu_);
    TAU_ASSIGN_OR_RETURN(std::string id, CompleteId("sessions", "id", prefix));
    if (id.empty()) return NoSuchSession(prefix);
    return id;
  }

  absl::StatusOr<api::GetSessionResponse> Load(const std::string& id) override {
    const absl::MutexLock lock(&mu_);
    api::GetSessionResponse out;
    TAU_RETURN_IF_ERROR(ReadBodies("SELECT body FROM sessions WHERE id = ?", {id},
                                   [&] { return out.mutable_session(); }));
    if (!out.has_session()) return NoSuchSession(id);
    TAU_RETURN_IF_ERROR(
        ReadBodies("SELECT body FROM messages WHERE session_id = ? ORDER BY position", {id},
                   [&] { return out.add_messages(); }));
    TAU_RETURN_IF_ERROR(
        ReadBodies("SELECT body FROM entries WHERE session_id = ? ORDER BY position", {id},
                   [&] { return out.add_entries(); }));
    return out;
  }

  absl::StatusOr<std::vector<api::SessionInfo>> List() override {
    const absl::MutexLock lock(&mu_);
    std::vector<api::SessionInfo> sessions;
    TAU_RETURN_IF_ERROR(ReadBodies("SELECT body FROM sessions ORDER BY save_order DESC", {},
                                   [&] { return &sessions.emplace_back(); }));
    return sessions;
  }

  absl::Status Delete(const std::string& id) override {
    const absl::MutexLock lock(&mu_);
    return sqlite_.Transact(Durability::kSynced, [&] {
      TAU_ASSIGN_OR_RETURN(
          const int64_t deleted,
          sqlite_.QueryInteger("DELETE FROM sessions WHERE id = ? RETURNING 1", {id}));
      if (deleted == 0) return NoSuchSession(id);
      TAU_RETURN_IF_ERROR(sqlite_.Run("DELETE FROM queued WHERE session_id = ?", {id}));
      return sqlite_.Run("DELETE FROM traces WHERE session_id = ?", {id});
    });
  }

  // A trace's position is where it would start if all traces were laid end to end, so the limit on
  // their total size is a range of the primary key.
  absl::Status SaveTrace(const api::Trace& trace) override {
    TAU_ASSIGN_OR_RETURN(const std::string body, Encode(trace));
    const absl::MutexLock lock(&mu_);
    return sqlite_.Transact(Durability::kUnsynced, [&] {
      TAU_RETURN_IF_ERROR(sqlite_.Run("DELETE FROM traces WHERE session_id = ? AND turn = ?",
                                      {trace.session_id(), trace.turn()}));
      TAU_ASSIGN_OR_RETURN(const int64_t position,
                           sqlite_.QueryInteger("SELECT position + length(body) FROM traces "
                                                "ORDER BY position DESC LIMIT 1"));
      TAU_RETURN_IF_ERROR(sqlite_.Run("INSERT INTO traces VALUES (?, ?, ?, ?, ?)",
                                      {position, trace.session_id(), trace.turn(),
                                       absl::ToUnixSeconds(retention_.now()), SqlBlob{body}}));
      TAU_RETURN_IF_ERROR(sqlite_.Run("DELETE FROM traces WHERE position < ?",
                                      {position + std::ssize(body) - retention_.max_bytes}));
      return DropOldTraces();
    });
  }

  absl::StatusOr<api::Trace> LoadTrace(const std::string& session_id, int turn) override {
    const absl::MutexLock lock(&mu_);
    TAU_ASSIGN_OR_RETURN(
        const std::string id,
        session_id.empty()
            ? QueryText("SELECT session_id FROM traces ORDER BY position DESC LIMIT 1")
            : CompleteId("traces", "session_id", session_id));
    std::optional<api::Trace> trace;
    TAU_RETURN_IF_ERROR(
        ReadBodies("SELECT body FROM traces WHERE session_id = ?1 AND ?2 IN (0, turn) AND "
                   "saved_at >= ?3 ORDER BY turn DESC LIMIT 1",
                   {id, turn, OldestTraceTime()}, [&] { return &trace.emplace(); }));
    if (trace) return *std::move(trace);
    return absl::NotFoundError(absl::StrCat(
        "there is no trace", turn == 0 ? "" : absl::StrCat(" of turn ", turn),
        session_id.empty() ? "" : " in session " + ValidUtf8(Abbreviate(session_id, 80)),
        ". Each turn leaves one, which is kept for up to ",
        absl::ToInt64Hours(retention_.max_age) / 24, " days."));
  }

  absl::StatusOr<std::map<std::string, PluginRecord>> LoadRecords() override {
    const absl::MutexLock lock(&mu_);
    std::map<std::string, PluginRecord> records;
    TAU_RETURN_IF_ERROR(sqlite_.Query("SELECT file, name, guard, enabled, sha256 FROM plugins", {},
                                      [&](const SqlRow& row) {
                                        PluginRecord& record = records[std::string(row.Bytes(0))];
                                        record.name = std::string(row.Bytes(1));
                                        record.guard = row.Integer(2) != 0;
                                        if (!row.IsNull(3)) record.enabled = row.Integer(3) != 0;
                                        record.sha256 = std::string(row.Bytes(4));
                                        return absl::OkStatus();
                                      }));
    return records;
  }

  absl::Status SaveRecord(const std::string& file, const PluginRecord& record) override {
    const absl::MutexLock lock(&mu_);
    return sqlite_.Transact(Durability::kSynced, [&] {
      if (record == PluginRecord())
        return sqlite_.Run("DELETE FROM plugins WHERE file = ?", {file});
      const SqlValue enabled = record.enabled ? SqlValue(int64_t{*record.enabled}) : SqlValue();
      return sqlite_.Run("REPLACE INTO plugins VALUES (?, ?, ?, ?, ?)",
                         {file, record.name, int64_t{record.guard}, enabled, record.sha256});
    });
  }

 private:
  template <typename Proto>
  absl::Status Append(string_view table, const std::string& id, std::span<const Proto> protos) {
    const std::string sql = absl::StrCat("INSERT INTO ", table, " VALUES (NULL, ?, ?)");
    for (const Proto& proto : protos) {
      TAU_ASSIGN_OR_RETURN(const std::string body, Encode(proto));
      TAU_RETURN_IF_ERROR(sqlite_.Run(sql, {id, SqlBlob{body}}));
    }
    return absl::OkStatus();
  }

  absl::Status Unqueue(const std::string& message_id) {
    return sqlite_.Run("DELETE FROM queued WHERE message_id = ?", {message_id});
  }

  absl::Status AdoptQueued() {
    std::vector<api::SessionInfo> owners;
    TAU_RETURN_IF_ERROR(
        ReadBodies("SELECT body FROM sessions WHERE id IN (SELECT session_id FROM queued)", {},
                   [&] { return &owners.emplace_back(); }));
    for (api::SessionInfo& session : owners) {
      std::vector<api::Message> messages;
      TAU_RETURN_IF_ERROR(
          ReadBodies("SELECT body FROM queued WHERE session_id = ? ORDER BY position",
                     {session.id()}, [&] { return &messages.emplace_back(); }));
      for (api::Message& message : messages) message.set_turn(session.turns());
      TAU_RETURN_IF_ERROR(Append<api::Message>("messages", session.id(), messages));
      session.set_message_count(session.message_count() + static_cast<int>(messages.size()));
      TAU_ASSIGN_OR_RETURN(const std::string body, Encode(session));
      TAU_RETURN_IF_ERROR(
          sqlite_.Run("UPDATE sessions SET body = ? WHERE id = ?", {SqlBlob{body}, session.id()}));
    }
    return sqlite_.Run("DELETE FROM queued WHERE true", {});
  }

  // Parses each row into the message that `next` gives.
  absl::Status ReadBodies(string_view sql, std::initializer_list<SqlValue> parameters,
                          absl::FunctionRef<google::protobuf::MessageLite*()> next) {
    return sqlite_.Query(sql, parameters, [&](const SqlRow& row) {
      const string_view body = row.Bytes(0);
      if (next()->ParseFromArray(body.data(), body.size())) return absl::OkStatus();
      return absl::DataLossError(
          absl::StrCat("a record in ", sqlite_.path(), " is damaged. Restore it from a backup."));
    });
  }

  // The first column of the last row, or empty.
  absl::StatusOr<std::string> QueryText(string_view sql,
                                        std::initializer_list<SqlValue> parameters = {}) {
    std::string text;
    TAU_RETURN_IF_ERROR(sqlite_.Query(sql, parameters, [&](const SqlRow& row) {
      text = std::string(row.Bytes(0));
      return absl::OkStatus();
    }));
    return text;
  }

  // The one id in `column` that is or starts with `prefix`. Empty if there is none.
  absl::StatusOr<std::string> CompleteId(string_view table, string_view column,
                                         const std::string& prefix) {
    if (prefix.empty()) return "";
    const std::string end = prefix + "\xff";
    const auto extreme = [&](string_view function) {
      return QueryText(absl::StrCat("SELECT ", function, "(", column, ") FROM ", table, " WHERE ",
                                    column, " BETWEEN ? AND ?"),
                       {prefix, end});
    };
    TAU_ASSIGN_OR_RETURN(std::string first, extreme("min"));
    TAU_ASSIGN_OR_RETURN(const std::string last, extreme("max"));
    if (first == last || first == prefix) return first;
    return absl::InvalidArgumentError(absl::StrCat("several sessions start with \"", prefix,
                                                   "\", such as ", first, " and ", last,
                                                   ". Give more of the id."));
  }

  int64_t OldestTraceTime() const {
    return absl::ToUnixSeconds(retention_.now() - retention_.max_age);
  }

  absl::Status DropOldTraces() {
    return sqlite_.Run("DELETE FROM traces WHERE saved_at < ?", {OldestTraceTime()});
  }

  const TraceRetention retention_;
  // Each public method holds it throughout.
  absl::Mutex mu_;
  Sqlite sqlite_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::string& path,
                                                         TraceRetention retention) {
  TAU_ASSIGN_OR_RETURN(Sqlite sqlite, Sqlite::Open(path));
  TAU_RETURN_IF_ERROR(Migrate(sqlite, Migrations()));
  TAU_RETURN_IF_ERROR(sqlite.RunScript(
      "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 8388608; PRAGMA foreign_keys = ON"));
  return std::make_unique<SqliteDatabase>(std::move(sqlite), std::move(retention));
}

}  // namespace tau
