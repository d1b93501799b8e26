// Debian's gRPC is not instrumented, so ThreadSanitizer cannot see how it hands work from thread to
// thread. These stand in front of libgrpc's functions. They tell it that an operation starts before
// its tag comes out of a completion queue, and to overlook what gRPC does in between. All of ours
// that runs there is the release of a sent message's buffer.

#include <dlfcn.h>
#include <grpc/grpc.h>
#include <sanitizer/tsan_interface.h>

#include "unchecked.h"

#define TAU_REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

using tau::annotations::Unchecked;

// grpc_core::ExecCtx::Flush, where any thread may run work that another has queued.
#define TAU_FLUSH "_ZN9grpc_core7ExecCtx5FlushEv"
bool FlushGrpcWork(void* context) asm(TAU_FLUSH);
bool FlushGrpcWork(void* context) {
  static const auto kReal = reinterpret_cast<bool (*)(void*)>(dlsym(RTLD_NEXT, TAU_FLUSH));
  const Unchecked unchecked;
  return kReal(context);
}

grpc_call_error grpc_call_start_batch(grpc_call* call, const grpc_op* ops, size_t nops, void* tag,
                                      void* reserved) {
  static const auto kReal = TAU_REAL(grpc_call_start_batch);
  if (tag != nullptr) __tsan_release(tag);
  const Unchecked unchecked;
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
  const Unchecked unchecked;
  const grpc_event event = kReal(cq, deadline, reserved);
  if (event.type == GRPC_OP_COMPLETE) __tsan_acquire(event.tag);
  return event;
}
