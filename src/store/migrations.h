#ifndef TAU_STORE_MIGRATIONS_H_
#define TAU_STORE_MIGRATIONS_H_

#include <span>

#include "base/status.h"
#include "store/sqlite.h"

namespace tau {

// The scripts that build taud.db. A database of version N has had the first N.
std::span<const char* const> Migrations();

// Runs the scripts that the database has not had, all or none. A database that has had more than
// there are is refused unchanged.
absl::Status Migrate(Sqlite& sqlite, std::span<const char* const> scripts);

}  // namespace tau

#endif  // TAU_STORE_MIGRATIONS_H_
