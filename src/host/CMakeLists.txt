tau_library(
  tau_host
  SOURCES call_router.cc call_timers.cc check.cc copy_store.cc declarations.cc diagnose.cc
          discovery.cc executable.cc extension.cc fleet.cc folder_watch.cc handshake.cc
          hosted_plugin.cc lane.cc launch.cc manage.cc metrics.cc plugin_host.cc plugin_output.cc
          plugin_process.cc plugin_set.cc plugin_status.cc python_host.cc recovery.cc rehearsal.cc
          session_set.cc supervisor.cc ticker.cc
  PUBLIC tau_broker
  PRIVATE tau_goplugin_protos)
