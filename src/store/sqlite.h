#ifndef TAU_STORE_SQLITE_H_
#define TAU_STORE_SQLITE_H_

#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "absl/functional/function_ref.h"
#include "base/status.h"
#include "base/text.h"

struct sqlite3;
struct sqlite3_stmt;

namespace tau {

struct SqlBlob {
  string_view bytes;
};
using SqlValue = std::variant<std::monostate, int64_t, string_view, SqlBlob>;

// One row of a result. What it returns is valid until the callback that got it returns.
class SqlRow {
 public:
  explicit SqlRow(sqlite3_stmt* statement) : statement_(statement) {}

  bool IsNull(int column) const;
  int64_t Integer(int column) const;
  string_view Bytes(int column) const;

 private:
  sqlite3_stmt* statement_;
};

// Whether a commit waits for the disk.
enum class Durability { kSynced, kUnsynced };

// A connection to an SQLite file. Not thread-safe. Errors name the file and, where there is one,
// the remedy; a full disk is ResourceExhausted.
class Sqlite {
 public:
  // Creates the file if there is none. Either way, only its owner can read it afterwards.
  static absl::StatusOr<Sqlite> Open(const std::string& path);

  const std::string& path() const { return path_; }

  // Any number of statements, without parameters.
  absl::Status RunScript(const std::string& sql);

  // One statement, which is prepared once. An error from `on_row` ends the query.
  absl::Status Query(string_view sql, std::initializer_list<SqlValue> parameters,
                     absl::FunctionRef<absl::Status(const SqlRow&)> on_row);
  absl::Status Run(string_view sql, std::initializer_list<SqlValue> parameters);
  // The first column of the last row, or 0.
  absl::StatusOr<int64_t> QueryInteger(string_view sql,
                                       std::initializer_list<SqlValue> parameters = {});

  // Commits what `body` wrote if it succeeds, and otherwise nothing.
  absl::Status Transact(Durability durability, absl::FunctionRef<absl::Status()> body);

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  explicit Sqlite(std::string path) : path_(std::move(path)) {}

  absl::StatusOr<sqlite3_stmt*> Prepare(string_view sql);
  absl::Status Check(int code) const;

  std::string path_;
  std::unique_ptr<sqlite3, Closer> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Closer>, std::less<>> statements_;
  std::optional<Durability> durability_;
};

}  // namespace tau

#endif  // TAU_STORE_SQLITE_H_
