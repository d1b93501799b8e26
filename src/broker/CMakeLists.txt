tau_library(
  tau_rpc
  SOURCES rpc_channel.cc rpc_loop.cc rpc_server.cc
  PUBLIC tau_base
  PRIVATE PkgConfig::grpc)
