find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# tau_test(NAME SOURCES file... PRIVATE library...) makes build/tests/NAME, and ctest runs it.
function(tau_test name)
  tau_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE GTest::gmock_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  # Tests gain nothing from the optimizer but a longer build.
  target_compile_options(${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 300)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
