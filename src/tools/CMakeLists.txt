find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp REQUIRED)
find_library(RE2_LIBRARY re2 REQUIRED)

tau_library(
  tau_tools
  SOURCES builtins.cc docs.cc docs_tool.cc edit_tool.cc output_tail.cc read_tool.cc schema.cc
          schema_subset.cc shell_tool.cc text_edits.cc tool_support.cc write_tool.cc
  PUBLIC tau_coordinator
  PRIVATE tau_process ${RE2_LIBRARY})
target_include_directories(tau_tools SYSTEM PRIVATE ${VALIJSON_INCLUDE_DIR})
# Otherwise valijson aborts on a bad schema.
set_source_files_properties(schema.cc PROPERTIES COMPILE_DEFINITIONS VALIJSON_USE_EXCEPTIONS=1)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
tau_embed(tau_tools ManualPages ${PROJECT_SOURCE_DIR}/docs ${pages})
