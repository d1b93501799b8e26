# What `cmake --install` installs, and the Debian package. sdk/cpp installs itself.

install(TARGETS taud tauctl tau-plugin-hello DESTINATION bin)
install(TARGETS tau-keeper DESTINATION lib/tau)

# What scripts/build-go and scripts/build-python make. taud works without either.
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/tau-plugin-guard ${PROJECT_BINARY_DIR}/bin/tau-plugin-mcp
        DESTINATION bin OPTIONAL)
install(PROGRAMS ${TAU_LIB_DIR}/extension-host DESTINATION lib/tau OPTIONAL)
install(DIRECTORY ${TAU_LIB_DIR}/python ${TAU_LIB_DIR}/extension-lib DESTINATION lib/tau
        USE_SOURCE_PERMISSIONS OPTIONAL MESSAGE_NEVER)

# `tauctl plugin new` looks for the Go SDK at the same place in the build folder.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tau/sdk)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sdk/go ${PROJECT_BINARY_DIR}/share/tau/sdk/go SYMBOLIC)
install(DIRECTORY ../sdk/go DESTINATION share/tau/sdk)
install(DIRECTORY ../proto DESTINATION share/tau FILES_MATCHING PATTERN *.proto)

install(DIRECTORY ../docs/ DESTINATION share/doc/taud FILES_MATCHING PATTERN *.md)
install(FILES ../config/config.example.yaml DESTINATION share/doc/taud)
install(DIRECTORY ../examples DESTINATION share/doc/taud PATTERN __pycache__ EXCLUDE)
# The terms of the Debian packages whose code is compiled or copied in.
set(CPACK_TAU_COMPILED_IN libabsl-dev libboost1.81-dev libcli11-dev libgrpc-dev libjs-markdown-it
                          libprotobuf-dev libvalijson-dev nlohmann-json3-dev node-diff
                          python3-pip-whl python3-setuptools-whl)
foreach(package ${CPACK_TAU_COMPILED_IN})
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/taud/third-party
          RENAME ${package} OPTIONAL)
endforeach()
install(FILES third-party.txt DESTINATION share/doc/taud/third-party RENAME README)

install(FILES taud.1 DESTINATION share/man/man1)
install(FILES completions/tauctl.bash DESTINATION share/bash-completion/completions RENAME tauctl)
install(FILES completions/tauctl.zsh DESTINATION share/zsh/vendor-completions RENAME _tauctl)
install(FILES completions/tauctl.fish DESTINATION share/fish/vendor_completions.d)
install(CODE "set(tauctl \"$<TARGET_FILE:tauctl>\")")
install(SCRIPT InstallGenerated.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The taud project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The daemon taud and its client tauctl, with the bundled plugins, the host for
Python extensions, and the SDKs for plugins in Go and C++.")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "g++, make, cmake, pkg-config, libgrpc++-dev, libprotobuf-dev, nlohmann-json3-dev")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/PackageDepends.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/GoNotices.cmake)
set(CPACK_TAU_BUILD_DIR ${PROJECT_BINARY_DIR})
include(CPack)
