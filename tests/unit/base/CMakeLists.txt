tau_test(base_test SOURCES base_test.cc PRIVATE tau_base)
