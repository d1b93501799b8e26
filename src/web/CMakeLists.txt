find_package(OpenSSL REQUIRED)

tau_library(
  tau_web
  SOURCES bridge.cc control_client.cc methods.cc server.cc site.cc
  PUBLIC tau_base tau_control_protos
  PRIVATE Boost::headers OpenSSL::Crypto PkgConfig::grpc)

set(page ${PROJECT_SOURCE_DIR}/web)
file(GLOB page_files CONFIGURE_DEPENDS ${page}/*.html ${page}/*.svg ${page}/css/*.css
     ${page}/js/*.js)
tau_embed(tau_web WebPageFiles ${page} ${page_files})

# Two libraries that run in the browser, from Debian's libjs-markdown-it and node-diff.
find_file(TAU_MARKDOWN_IT markdown-it.js PATHS /usr/share/javascript/markdown-it REQUIRED)
find_file(TAU_JSDIFF diff.js PATHS /usr/share/nodejs/diff/dist REQUIRED)
set(libraries ${CMAKE_CURRENT_BINARY_DIR}/libraries)
configure_file(${TAU_MARKDOWN_IT} ${libraries}/lib/markdown-it.js COPYONLY)
configure_file(${TAU_JSDIFF} ${libraries}/lib/diff.js COPYONLY)
tau_embed(tau_web WebLibraryFiles ${libraries} ${libraries}/lib/markdown-it.js
          ${libraries}/lib/diff.js)
