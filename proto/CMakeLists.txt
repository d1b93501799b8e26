# tau_protos(NAME GENERATOR file...) makes a library of generated code. GENERATOR is cpp or grpc.
function(tau_protos name generator)
  set(options --cpp_out=${TAU_GENERATED_DIR})
  set(suffix pb)
  if(generator STREQUAL grpc)
    set(options --grpc_out=${TAU_GENERATED_DIR} --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN})
    set(suffix grpc.pb)
  endif()
  list(TRANSFORM ARGN REPLACE "proto$" ${suffix}.cc OUTPUT_VARIABLE sources)
  list(TRANSFORM ARGN REPLACE "proto$" ${suffix}.h OUTPUT_VARIABLE headers)
  list(APPEND sources ${headers})
  list(TRANSFORM sources PREPEND ${TAU_GENERATED_DIR}/)
  add_custom_command(
    OUTPUT ${sources}
    COMMAND ${Protobuf_PROTOC_EXECUTABLE} -I. ${options} ${ARGN}
    DEPENDS ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PUBLIC $<BUILD_INTERFACE:${TAU_GENERATED_DIR}>)
  target_link_libraries(${name} PUBLIC protobuf::libprotobuf)
endfunction()

file(MAKE_DIRECTORY ${TAU_GENERATED_DIR})

tau_protos(tau_plugin_protos cpp tau/plugin/v1/view.proto tau/plugin/v1/extension.proto
           tau/plugin/v1/host.proto tau/plugin/v1/agent.proto)
tau_protos(tau_goplugin_protos cpp goplugin/plugin.proto goplugin/health.proto)

tau_protos(tau_control_protos cpp tau/control/v1/session.proto tau/control/v1/events.proto
           tau/control/v1/control.proto)
target_link_libraries(tau_control_protos PUBLIC tau_plugin_protos)

tau_protos(tau_control_grpc grpc tau/control/v1/control.proto)
target_link_libraries(tau_control_grpc PUBLIC tau_control_protos PkgConfig::grpc)
