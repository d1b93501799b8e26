# Each folder is one target, and links only what it may use.

function(tau_configure target)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  target_compile_options(${target} PRIVATE ${TAU_WARNINGS})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(TAU_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
  target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# tau_library(NAME SOURCES file... [PUBLIC library...] [PRIVATE library...])
function(tau_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  tau_configure(${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# tau_executable(NAME SOURCES file... [PRIVATE library...])
function(tau_executable name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PRIVATE" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  tau_configure(${name} PRIVATE ${ARG_PRIVATE})
  if(TAU_SANITIZE AND TAU_TESTS)
    target_link_libraries(${name} PRIVATE tau_sanitizer)
  endif()
endfunction()

# tau_embed(TARGET FUNCTION ROOT file...)
# Compiles files into TARGET. Its code declares `std::span<const EmbeddedFile> FUNCTION();` in the
# namespace tau (see base/embedded.h). Each file is named by its path below ROOT.
function(tau_embed target function root)
  set(source ${TAU_GENERATED_DIR}/embedded/${function}.cc)
  set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DROOT=${root} "-DFILES=${ARGN}"
            -DOUTPUT=${source} -P ${script}
    DEPENDS ${ARGN} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()
