find_package(SQLite3 REQUIRED)

tau_library(
  tau_store
  SOURCES database.cc migrations.cc sqlite.cc state_file.cc
  PUBLIC tau_base tau_control_protos
  PRIVATE SQLite::SQLite3)
