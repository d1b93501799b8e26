pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)

# One keeper runs for each child, so it loads as little as it can.
tau_executable(
  tau-keeper
  SOURCES keeper/main.cc keeper/descendants.cc keeper/sandbox.cc
  PRIVATE PkgConfig::seccomp)
target_link_options(tau-keeper PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(tau-keeper PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TAU_LIB_DIR})

tau_library(
  tau_process
  SOURCES child.cc event_loop.cc spawn.cc tuning.cc unix_listener.cc
  PUBLIC tau_base
  PRIVATE Boost::headers)
add_dependencies(tau_process tau-keeper)
target_compile_definitions(tau_process PRIVATE BOOST_PROCESS_USE_STD_FS)
