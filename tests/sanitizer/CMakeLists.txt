# tau_executable links tau_sanitizer into each program of a sanitized build.
add_library(tau_sanitizer OBJECT options.cc)
target_compile_options(tau_sanitizer PRIVATE ${TAU_WARNINGS})
target_compile_definitions(
  tau_sanitizer PRIVATE TAU_REPORTS="${PROJECT_BINARY_DIR}/sanitizer-reports"
                        TAU_SUPPRESSIONS="${CMAKE_CURRENT_SOURCE_DIR}/tsan.supp")

add_library(tau_annotations STATIC EXCLUDE_FROM_ALL abseil_annotations.cc grpc_annotations.cc)
target_compile_options(tau_annotations PRIVATE ${TAU_WARNINGS})
target_link_libraries(tau_annotations PRIVATE absl::synchronization PkgConfig::grpc)
if(TAU_SANITIZE STREQUAL thread)
  target_link_libraries(tau_sanitizer INTERFACE tau_annotations)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS abseil_annotations.cc)
  file(READ abseil_annotations.cc source)
  string(REGEX MATCHALL "_ZN4absl[A-Za-z0-9_]+" wrapped "${source}")
  list(TRANSFORM wrapped PREPEND -Wl,--wrap=)
  target_link_options(tau_sanitizer INTERFACE ${wrapped} -Wl,--undefined=grpc_call_start_batch)
endif()

tau_executable(tau-canary SOURCES canary.cc PRIVATE absl::synchronization)
