add_library(
  tau_sdk STATIC
  src/dialect.cc src/extension_service.cc src/go_plugin_service.cc src/host.cc src/host_link.cc
  src/plugin.cc src/serve.cc src/view.cc)
add_library(Tau::sdk ALIAS tau_sdk)
target_compile_options(tau_sdk PRIVATE ${TAU_WARNINGS})
target_compile_features(tau_sdk PUBLIC cxx_std_20)
target_include_directories(tau_sdk PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(
  tau_sdk
  PUBLIC tau_plugin_protos nlohmann_json::nlohmann_json
  PRIVATE tau_goplugin_protos PkgConfig::grpc)

# The CMake package TauSdk, in the build folder and in an install.
set(package lib/cmake/TauSdk)
set_target_properties(tau_sdk PROPERTIES EXPORT_NAME sdk)
install(
  TARGETS tau_sdk tau_plugin_protos tau_goplugin_protos
  EXPORT TauSdkTargets
  ARCHIVE DESTINATION lib/tau/sdk
  INCLUDES DESTINATION include)
install(EXPORT TauSdkTargets NAMESPACE Tau:: DESTINATION ${package})
export(EXPORT TauSdkTargets NAMESPACE Tau:: FILE ${PROJECT_BINARY_DIR}/${package}/TauSdkTargets.cmake)

include(CMakePackageConfigHelpers)
configure_file(TauSdkConfig.cmake ${PROJECT_BINARY_DIR}/${package}/TauSdkConfig.cmake COPYONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/TauSdkConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES TauSdkConfig.cmake ${PROJECT_BINARY_DIR}/${package}/TauSdkConfigVersion.cmake
        DESTINATION ${package})
install(DIRECTORY include/ DESTINATION include)
install(DIRECTORY ${TAU_GENERATED_DIR}/tau/plugin DESTINATION include/tau FILES_MATCHING PATTERN *.h)
