add_library(
  tau_sdk STATIC
  src/dialect.cc src/extension_service.cc src/go_plugin_service.cc src/host.cc src/host_link.cc
  src/plugin.cc src/serve.cc src/view.cc)
add_library(Tau::sdk ALIAS tau_sdk)
target_compile_options(tau_sdk PRIVATE ${TAU_WARNINGS})
target_include_directories(tau_sdk PUBLIC include)
target_link_libraries(
  tau_sdk
  PUBLIC tau_plugin_protos nlohmann_json::nlohmann_json
  PRIVATE tau_goplugin_protos PkgConfig::grpc)
