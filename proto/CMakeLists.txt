# tau_protos(NAME file...) makes a library of the messages' generated code. Services get none, since
# every call goes through gRPC's generic stub.
function(tau_protos name)
  list(TRANSFORM ARGN REPLACE "proto$" pb.cc OUTPUT_VARIABLE sources)
  list(TRANSFORM ARGN REPLACE "proto$" pb.h OUTPUT_VARIABLE headers)
  list(APPEND sources ${headers})
  list(TRANSFORM sources PREPEND ${TAU_GENERATED_DIR}/)
  add_custom_command(
    OUTPUT ${sources}
    COMMAND ${Protobuf_PROTOC_EXECUTABLE} -I. --cpp_out=${TAU_GENERATED_DIR} ${ARGN}
    DEPENDS ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PUBLIC $<BUILD_INTERFACE:${TAU_GENERATED_DIR}>)
  target_link_libraries(${name} PUBLIC protobuf::libprotobuf)
endfunction()

file(MAKE_DIRECTORY ${TAU_GENERATED_DIR})

tau_protos(tau_plugin_protos tau/plugin/v1/view.proto tau/plugin/v1/extension.proto
           tau/plugin/v1/host.proto tau/plugin/v1/agent.proto)
tau_protos(tau_goplugin_protos goplugin/plugin.proto goplugin/health.proto)

tau_protos(tau_control_protos tau/control/v1/session.proto tau/control/v1/events.proto
           tau/control/v1/control.proto)
target_link_libraries(tau_control_protos PUBLIC tau_plugin_protos)
