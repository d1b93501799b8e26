tau_test(
  host_test
  SOURCES handshake_test.cc policies_test.cc queue_test.cc
  PRIVATE tau_host)
