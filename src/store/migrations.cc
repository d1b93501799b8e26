#include "store/migrations.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace tau {

std::span<const char* const> Migrations() {
  // Users' databases have had these: never change one, add another.
  static constexpr const char* kScripts[] = {R"sql(
    CREATE TABLE sessions (
      id TEXT PRIMARY KEY,
      save_order INTEGER NOT NULL UNIQUE,
      body BLOB NOT NULL
    );
    CREATE TABLE messages (
      position INTEGER PRIMARY KEY,
      session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
      body BLOB NOT NULL
    );
    CREATE INDEX messages_by_session ON messages (session_id);
    CREATE TABLE entries (
      position INTEGER PRIMARY KEY,
      session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
      body BLOB NOT NULL
    );
    CREATE INDEX entries_by_session ON entries (session_id);
    CREATE TABLE traces (
      position INTEGER PRIMARY KEY,
      session_id TEXT NOT NULL,
      turn INTEGER NOT NULL,
      saved_at INTEGER NOT NULL,
      body BLOB NOT NULL,
      UNIQUE (session_id, turn)
    );
    CREATE INDEX traces_by_age ON traces (saved_at);
    CREATE TABLE plugins (
      file TEXT PRIMARY KEY,
      name TEXT NOT NULL,
      guard INTEGER NOT NULL,
      enabled INTEGER,
      sha256 TEXT NOT NULL
    );
  )sql",
                                             R"sql(
    CREATE TABLE queued (
      position INTEGER PRIMARY KEY,
      message_id TEXT NOT NULL UNIQUE,
      session_id TEXT NOT NULL,
      body BLOB NOT NULL
    );
  )sql"};
  return kScripts;
}

absl::Status Migrate(Sqlite& sqlite, std::span<const char* const> scripts) {
  TAU_ASSIGN_OR_RETURN(const int64_t version, sqlite.QueryInteger("PRAGMA user_version"));
  if (std::cmp_equal(version, scripts.size())) return absl::OkStatus();
  if (version < 0 || std::cmp_greater(version, scripts.size())) {
    return absl::FailedPreconditionError(
        absl::StrCat(sqlite.path(), " was written by a newer taud: its version is ", version,
                     ", and this taud reads up to ", scripts.size(),
                     ". Upgrade taud, or name another config directory with --config-dir."));
  }
  return sqlite.Transact(Durability::kSynced, [&] {
    for (const char* script : scripts.subspan(version)) {
      TAU_RETURN_IF_ERROR(sqlite.RunScript(script));
    }
    return sqlite.RunScript(absl::StrCat("PRAGMA user_version = ", scripts.size()));
  });
}

}  // namespace tau
