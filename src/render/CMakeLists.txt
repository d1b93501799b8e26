pkg_check_modules(md4c REQUIRED IMPORTED_TARGET md4c)

tau_library(
  tau_render
  SOURCES ansi.cc diff.cc layout.cc line.cc markdown.cc markdown_stream.cc table.cc view.cc
  PUBLIC tau_base tau_control_protos
  PRIVATE PkgConfig::md4c PkgConfig::utf8proc)
