# Compiler settings, and where the build puts things. The build folder has the layout of an install
# prefix, so that taud finds its parts relative to itself in both.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10 CACHE STRING "Files in each batch of TAU_UNITY; 0 for all")
set(TAU_LIB_DIR ${PROJECT_BINARY_DIR}/lib/tau)
set(TAU_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Debian's Abseil and gRPC are built with NDEBUG, which changes the layout of some of their types.
add_compile_definitions(NDEBUG)
set(CMAKE_CXX_FLAGS_RELEASE -O2)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With paths made relative, every checkout shares one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(-Wl,--as-needed)

if(TAU_SANITIZE)
  add_compile_options(-fsanitize=${TAU_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TAU_SANITIZE})
endif()

# Designated initializers leave fields to their defaults on purpose.
set(TAU_WARNINGS -Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees an overlap in `"literal" + std::string` (GCC bug 105329).
  list(APPEND TAU_WARNINGS -Wno-restrict)
endif()
if(TAU_WERROR)
  list(APPEND TAU_WARNINGS -Werror)
endif()
