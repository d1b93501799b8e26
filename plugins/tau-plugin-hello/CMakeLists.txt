add_executable(tau-plugin-hello main.cc)
target_compile_options(tau-plugin-hello PRIVATE ${TAU_WARNINGS})
target_link_libraries(tau-plugin-hello PRIVATE Tau::sdk)

# README.md becomes the plugin's page in the `docs` tool.
file(READ README.md docs)
file(CONFIGURE OUTPUT ${TAU_GENERATED_DIR}/hello_docs.h
     CONTENT "constexpr char kHelloDocs[] = R\"markdown(@docs@)markdown\";\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS README.md)
