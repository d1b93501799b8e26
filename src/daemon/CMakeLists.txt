tau_executable(
  taud
  SOURCES control_socket.cc daemon.cc daemon_methods.cc log_tail.cc main.cc model_metrics.cc
          rpc_router.cc session_methods.cc systemd.cc timers.cc web_host.cc
  PRIVATE tau_config tau_coordinator tau_host tau_model tau_process tau_rpc tau_store tau_tools
          tau_web CLI11::CLI11)
tau_link_rpc_statically(taud)
