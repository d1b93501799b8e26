tau_test(
  store_test
  SOURCES database_test.cc state_file_test.cc
  PRIVATE tau_store)
