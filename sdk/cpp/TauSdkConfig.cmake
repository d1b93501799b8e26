# find_package(TauSdk) gives the target Tau::sdk.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(Protobuf)
find_dependency(nlohmann_json)
find_dependency(PkgConfig)
pkg_check_modules(grpc REQUIRED IMPORTED_TARGET grpc++)

include(${CMAKE_CURRENT_LIST_DIR}/TauSdkTargets.cmake)
