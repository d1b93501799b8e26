// Debian's gRPC is not instrumented, so ThreadSanitizer cannot see that an operation starts before
// its tag comes out of a completion queue. These stand in front of libgrpc's functions, and tell it
// that for each tag alone.

#include <dlfcn.h>
#include <grpc/grpc.h>
#include <sanitizer/tsan_interface.h>

#define TAU_REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

grpc_call_error grpc_call_start_batch(grpc_call* call, const grpc_op* ops, size_t nops, void* tag,
                                      void* reserved) {
  static const auto kReal = TAU_REAL(grpc_call_start_batch);
  if (tag != nullptr) __tsan_release(tag);
  return kReal(call, ops, nops, tag, reserved);
}

grpc_call_error grpc_server_request_call(grpc_server* server, grpc_call** call,
                                         grpc_call_details* details,
                                         grpc_metadata_array* request_metadata,
                                         grpc_completion_queue* cq_bound_to_call,
                                         grpc_completion_queue* cq_for_notification,
                                         void* tag_new) {
  static const auto kReal = TAU_REAL(grpc_server_request_call);
  __tsan_release(tag_new);
  return kReal(server, call, details, request_metadata, cq_bound_to_call, cq_for_notification,
               tag_new);
}

grpc_event grpc_completion_queue_next(grpc_completion_queue* cq, gpr_timespec deadline,
                                      void* reserved) {
  static const auto kReal = TAU_REAL(grpc_completion_queue_next);
  const grpc_event event = kReal(cq, deadline, reserved);
  if (event.type == GRPC_OP_COMPLETE) __tsan_acquire(event.tag);
  return event;
}
