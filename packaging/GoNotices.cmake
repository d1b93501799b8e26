# Runs during packaging, to copy the notices of all that the Go plugins have compiled in: each
# module's, and those of Go's own library.

set(notices ${CPACK_TEMPORARY_DIRECTORY}${CPACK_INSTALL_PREFIX}/share/doc/taud/third-party/go)

function(ask_go variable)
  execute_process(
    COMMAND go ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/..
    OUTPUT_VARIABLE answer
    OUTPUT_STRIP_TRAILING_WHITESPACE
    RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "go ${ARGV1}: ${failed}. Run scripts/package, which puts Go on PATH.")
  endif()
  string(REPLACE "\n" ";" lines "${answer}")
  set(${variable} ${lines} PARENT_SCOPE)
endfunction()

function(copy_notices name folder)
  file(GLOB files LIST_DIRECTORIES false ${folder}/*)
  list(FILTER files INCLUDE REGEX "/(LICEN[CS]E|COPYING|NOTICE|PATENTS|AUTHORS)[^/]*$")
  if(NOT files MATCHES "/(LICEN[CS]E|COPYING)")
    message(FATAL_ERROR "${name} has no licence file in ${folder}, so it cannot be shipped.")
  endif()
  file(COPY ${files} DESTINATION ${notices}/${name} NO_SOURCE_PERMISSIONS)
endfunction()

ask_go(root env GOROOT)
copy_notices(std ${root})

# The main module and the SDK that it replaces are ours.
ask_go(modules list -deps -f
       "{{with .Module}}{{if not (or .Main .Replace)}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}"
       ./plugins/...)
list(REMOVE_DUPLICATES modules)
foreach(module IN LISTS modules)
  string(REGEX MATCH "^([^ ]+) (.+)$" _ ${module})
  copy_notices(${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
endforeach()
