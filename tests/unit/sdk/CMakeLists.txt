# The plugin that tests/e2e/authoring/test_cpp_sdk.py drives.
add_executable(tau-cpp-fixture fixture.cc)
target_compile_options(tau-cpp-fixture PRIVATE ${TAU_WARNINGS} -O0)
target_link_libraries(tau-cpp-fixture PRIVATE Tau::sdk)
set_target_properties(tau-cpp-fixture PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
