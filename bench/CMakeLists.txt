# In a folder beside bin/, so that it finds tau-keeper as taud does.
tau_executable(
  tau-bench-driver
  SOURCES driver/main.cc
  PRIVATE tau_coordinator tau_host tau_model tau_store)
set_target_properties(
  tau-bench-driver PROPERTIES OUTPUT_NAME driver RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench/)
tau_link_rpc_statically(tau-bench-driver)
