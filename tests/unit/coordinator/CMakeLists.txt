tau_test(
  coordinator_test
  SOURCES arguments_test.cc context_test.cc feed_test.cc merge_test.cc
  PRIVATE tau_coordinator rapidcheck)
