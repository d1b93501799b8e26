find_package(spdlog REQUIRED)
find_package(OpenSSL REQUIRED)

tau_library(
  tau_base
  SOURCES duration.cc environment.cc files.cc ids.cc json.cc log.cc paths.cc sha256.cc text.cc
          version.cc workers.cc
  PUBLIC absl::cleanup absl::statusor absl::str_format absl::strings absl::synchronization
         absl::time nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE OpenSSL::Crypto PkgConfig::utf8proc spdlog::spdlog)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS
                                                  TAU_VERSION="${PROJECT_VERSION}")
# In an object of its own, so that tauctl, which keeps no log, does not load spdlog.
set_source_files_properties(log.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
