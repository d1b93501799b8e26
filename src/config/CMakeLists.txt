find_package(yaml-cpp REQUIRED)

tau_library(
  tau_config
  SOURCES config.cc host_section.cc nearest.cc provider_config.cc providers_section.cc section.cc
          vendors.cc yaml.cc
  PUBLIC tau_base
  PRIVATE yaml-cpp)
