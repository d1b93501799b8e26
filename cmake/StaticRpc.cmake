# tau_link_rpc_statically(TARGET [LINK_OPTION...])
# Loading gRPC, Protobuf and Abseil as some fifty shared libraries takes longer than all else that a
# short command does. This puts their archives first on TARGET's link line. mold takes each symbol
# from the first file that has it, and then drops the shared libraries as unneeded.
function(tau_link_rpc_statically target)
  cmake_path(GET Protobuf_LIBRARY_RELEASE PARENT_PATH folder)
  file(GLOB archives ${folder}/libabsl_*.a)
  if(NOT TAU_STATIC_RPC OR NOT MOLD OR NOT archives OR TAU_SANITIZE)
    return()
  endif()
  foreach(name grpc++_unsecure grpc_unsecure gpr upb address_sorting protobuf)
    list(APPEND archives ${folder}/lib${name}.a)
  endforeach()
  target_link_options(${target} PRIVATE ${archives} -lcares -lz ${ARGN})
endfunction()
