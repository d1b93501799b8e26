tau_library(
  tau_coordinator
  SOURCES plugin.cc
  PUBLIC tau_base tau_control_protos)
