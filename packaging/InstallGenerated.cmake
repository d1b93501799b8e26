# Runs during an install, to make the files that need its prefix or the built tauctl.

cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE prefix)
set(root "$ENV{DESTDIR}${prefix}")

set(unit lib/systemd/user/taud.service)
configure_file(${CMAKE_CURRENT_LIST_DIR}/taud.service.in "${root}/${unit}" @ONLY)

set(page share/man/man1/tauctl.1)
execute_process(COMMAND "${tauctl}" _man OUTPUT_FILE "${root}/${page}" COMMAND_ERROR_IS_FATAL ANY)

list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${prefix}/${unit}" "${prefix}/${page}")
