tau_test(
  tools_test
  SOURCES file_tools_test.cc schema_test.cc shell_tool_test.cc
  PRIVATE tau_process tau_tools)
