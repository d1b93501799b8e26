# Runs during packaging, to name what dpkg-shlibdeps cannot see. The libraries in the Python host's
# environment fit one minor version of Python.

execute_process(
  COMMAND ${CPACK_TAU_LIB_DIR}/python/bin/python -c
          "from sys import version_info as v; print(f'python3 (>= 3.{v.minor}), python3 (<< 3.{v.minor + 1})')"
  OUTPUT_VARIABLE python
  OUTPUT_STRIP_TRAILING_WHITESPACE
  RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "The Python host is not built. Run scripts/package, which builds all parts.")
endif()
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, curl, ${python}")
