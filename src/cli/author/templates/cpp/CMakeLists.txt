cmake_minimum_required(VERSION 3.25)
project(tau-plugin-@NAME@ LANGUAGES CXX)

find_package(TauSdk REQUIRED HINTS "@PREFIX@")

add_library(plugin OBJECT plugin.cc)
target_link_libraries(plugin PUBLIC Tau::sdk)

add_executable(tau-plugin-@NAME@ main.cc)
target_link_libraries(tau-plugin-@NAME@ PRIVATE plugin)

enable_testing()
add_executable(plugin_test plugin_test.cc)
target_link_libraries(plugin_test PRIVATE plugin)
add_test(NAME plugin_test COMMAND plugin_test)
