cmake_minimum_required(VERSION 3.25)
project(
  taud
  VERSION 0.1.0
  DESCRIPTION "An LLM agent daemon that hosts its plugins as separate processes"
  LANGUAGES C CXX)

option(TAU_TESTS "Build the unit tests" OFF)
option(TAU_UNITY "Compile files in batches, which parses the large headers less often" ON)
option(TAU_FUZZ "Build the fuzzers, with Clang" OFF)
option(TAU_WERROR "Treat warnings as errors" OFF)
option(TAU_STATIC_RPC "Link gRPC, Protobuf and Abseil into taud and tauctl, which then start sooner" ON)
set(TAU_SANITIZE "" CACHE STRING "A value for -fsanitize, such as address,undefined or thread")

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/StaticRpc.cmake)

add_subdirectory(proto)
foreach(part base config coordinator process broker host model store tools render web daemon cli)
  add_subdirectory(src/${part})
endforeach()
add_subdirectory(sdk/cpp)
add_subdirectory(plugins/tau-plugin-hello)
add_subdirectory(packaging)
add_subdirectory(bench EXCLUDE_FROM_ALL)

if(TAU_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
if(TAU_SANITIZE AND TAU_TESTS)
  add_subdirectory(tests/sanitizer)
endif()
if(TAU_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
