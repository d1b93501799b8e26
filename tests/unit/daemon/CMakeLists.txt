tau_test(
  daemon_test
  SOURCES model_metrics_test.cc ${PROJECT_SOURCE_DIR}/src/daemon/model_metrics.cc
  PRIVATE tau_coordinator)
