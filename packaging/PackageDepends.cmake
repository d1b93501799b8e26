# Runs during packaging, to work out the package's dependencies.

set(build ${CPACK_TAU_BUILD_DIR})

# The libraries in the Python host's environment fit one minor version of Python.
execute_process(
  COMMAND ${build}/lib/tau/python/bin/python -c "import sys; print(sys.version_info.minor, end='')"
  OUTPUT_VARIABLE minor
  RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "The Python host is not built. Run scripts/package, which builds all parts.")
endif()
math(EXPR next "${minor} + 1")

# CPack's own search for binaries would start a process for each of some thousands of Python files.
file(GLOB programs ${build}/bin/taud ${build}/bin/tauctl ${build}/bin/tau-plugin-*
     ${build}/lib/tau/tau-keeper)
file(GLOB_RECURSE modules ${build}/lib/tau/python/lib/*.so)
file(WRITE ${build}/packaging/debian/control "")
execute_process(
  COMMAND dpkg-shlibdeps -O ${programs} ${modules}
  WORKING_DIRECTORY ${build}/packaging
  OUTPUT_VARIABLE libraries
  OUTPUT_STRIP_TRAILING_WHITESPACE
  ERROR_VARIABLE complaints
  RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "dpkg-shlibdeps: ${failed}\n${complaints}")
endif()
string(REPLACE "shlibs:Depends=" "" libraries "${libraries}")

set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "${libraries}, ca-certificates, curl, python3 (>= 3.${minor}), python3 (<< 3.${next})")

# CPack has no setting for Built-Using, so it follows Depends as a line of its own.
execute_process(
  COMMAND dpkg-query --show [[--showformat=${source:Package} (= ${source:Version}), ]]
          ${CPACK_TAU_COMPILED_IN}
  OUTPUT_VARIABLE sources COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE ", $" "" sources "${sources}")
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS "\nBuilt-Using: ${sources}")
