tau_test(
  process_test
  SOURCES child_test.cc
  PRIVATE tau_process)
