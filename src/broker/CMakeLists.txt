tau_library(
  tau_rpc
  SOURCES rpc_channel.cc rpc_loop.cc rpc_server.cc
  PUBLIC tau_base
  PRIVATE PkgConfig::grpc)

tau_library(
  tau_broker
  SOURCES broker.cc dialect.cc host_routes.cc host_service.cc intake.cc parse.cc plugin_log.cc
          task_group.cc ui_gate.cc
  PUBLIC tau_config tau_coordinator tau_process tau_rpc
  PRIVATE tau_goplugin_protos)
