tau_test(config_test SOURCES config_test.cc providers_test.cc yaml_test.cc PRIVATE tau_config)
target_compile_definitions(config_test
                           PRIVATE TAU_EXAMPLE_CONFIG="${PROJECT_SOURCE_DIR}/config/config.example.yaml")
