#include "store/sqlite.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/unique_fd.h"

namespace tau {
namespace {

// Only another program, such as the sqlite3 shell, can make us wait.
constexpr int kBusyTimeoutMs = 5000;

// SQLite reads a null pointer as NULL, and an empty view may hold one.
const char* NonNullData(string_view text) { return text.empty() ? "" : text.data(); }

struct Binder {
  int operator()(std::monostate) const { return sqlite3_bind_null(statement, index); }
  int operator()(int64_t value) const { return sqlite3_bind_int64(statement, index, value); }
  int operator()(string_view text) const {
    return sqlite3_bind_text64(statement, index, NonNullData(text), text.size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  int operator()(SqlBlob blob) const {
    return sqlite3_bind_blob64(statement, index, NonNullData(blob.bytes), blob.bytes.size(),
                               SQLITE_STATIC);
  }

  sqlite3_stmt* statement;
  int index;
};

// SQLite gives its -wal and -shm files the mode of the database.
absl::Status CreatePrivately(const std::string& path) {
  const UniqueFd file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file || fchmod(file.get(), 0600) != 0) return ErrnoError("cannot open " + path);
  return absl::OkStatus();
}

}  // namespace

bool SqlRow::IsNull(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

int64_t SqlRow::Integer(int column) const { return sqlite3_column_int64(statement_, column); }

string_view SqlRow::Bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
}

void Sqlite::Closer::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }
void Sqlite::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

absl::StatusOr<Sqlite> Sqlite::Open(const std::string& path) {
  TAU_RETURN_IF_ERROR(CreatePrivately(path));
  Sqlite sqlite(path);
  sqlite3* connection = nullptr;
  const int code = sqlite3_open_v2(path.c_str(), &connection,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  sqlite.connection_.reset(connection);
  TAU_RETURN_IF_ERROR(sqlite.Check(code));
  sqlite3_busy_timeout(connection, kBusyTimeoutMs);
  return sqlite;
}

absl::Status Sqlite::RunScript(const std::string& sql) {
  return Check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

absl::Status Sqlite::Query(string_view sql, std::initializer_list<SqlValue> parameters,
                           absl::FunctionRef<absl::Status(const SqlRow&)> on_row) {
  TAU_ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Prepare(sql));
  const absl::Cleanup reset = [statement] { sqlite3_reset(statement); };
  int index = 0;
  for (const SqlValue& parameter : parameters) {
    TAU_RETURN_IF_ERROR(Check(std::visit(Binder{statement, ++index}, parameter)));
  }
  while (true) {
    if (const int code = sqlite3_step(statement); code != SQLITE_ROW) return Check(code);
    TAU_RETURN_IF_ERROR(on_row(SqlRow(statement)));
  }
}

absl::Status Sqlite::Run(string_view sql, std::initializer_list<SqlValue> parameters) {
  return QueryInteger(sql, parameters).status();
}

absl::StatusOr<int64_t> Sqlite::QueryInteger(string_view sql,
                                             std::initializer_list<SqlValue> parameters) {
  int64_t value = 0;
  TAU_RETURN_IF_ERROR(Query(sql, parameters, [&](const SqlRow& row) {
    value = row.Integer(0);
    return absl::OkStatus();
  }));
  return value;
}

absl::Status Sqlite::Transact(Durability durability, absl::FunctionRef<absl::Status()> body) {
  if (durability != durability_) {
    // With a write-ahead log, NORMAL syncs only at checkpoints, and a power cut corrupts nothing.
    TAU_RETURN_IF_ERROR(RunScript(durability == Durability::kSynced
                                      ? "PRAGMA synchronous = FULL"
                                      : "PRAGMA synchronous = NORMAL"));
    durability_ = durability;
  }
  TAU_RETURN_IF_ERROR(Run("BEGIN IMMEDIATE", {}));
  absl::Status status = body();
  if (status.ok()) status = Run("COMMIT", {});
  // After some errors SQLite has rolled back already, and then this fails harmlessly.
  if (!status.ok()) Run("ROLLBACK", {}).IgnoreError();
  return status;
}

absl::StatusOr<sqlite3_stmt*> Sqlite::Prepare(string_view sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) {
    return found->second.get();
  }
  sqlite3_stmt* statement = nullptr;
  TAU_RETURN_IF_ERROR(Check(sqlite3_prepare_v3(connection_.get(), sql.data(), sql.size(),
                                               SQLITE_PREPARE_PERSISTENT, &statement, nullptr)));
  statements_[std::string(sql)].reset(statement);
  return statement;
}

absl::Status Sqlite::Check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_DONE) return absl::OkStatus();
  const int cause = code == SQLITE_IOERR ? sqlite3_system_errno(connection_.get()) : 0;
  if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT) {
    return absl::ResourceExhaustedError(
        absl::StrCat("cannot write ", path_,
                     ": the disk is full. What was saved before is safe; free some space and try "
                     "again."));
  }
  const std::string problem =
      absl::StrCat("cannot use ", path_, ": ", sqlite3_errmsg(connection_.get()));
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    return absl::DataLossError(absl::StrCat(
        problem, ". Restore it from a backup, or move it away to start with no sessions."));
  }
  if (cause == 0) return absl::InternalError(problem);
  return absl::InternalError(
      absl::StrCat(problem, " (", std::generic_category().message(cause), ")"));
}

}  // namespace tau
