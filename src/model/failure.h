#ifndef TAU_MODEL_FAILURE_H_
#define TAU_MODEL_FAILURE_H_

#include "base/status.h"
#include "base/text.h"

namespace tau {

// Reads an error that a provider sent, under an HTTP status or (with status 0) inside a stream.
// The message has the provider's words, and the code says what to do:
//   Unavailable        try again
//   OutOfRange         shorten the context
//   Unauthenticated    mend the key
//   NotFound           mend the model's id or the address
//   PermissionDenied   the quota is spent
//   InvalidArgument    the request is refused for another reason
absl::Status ProviderFailure(int http_status, string_view body);

}  // namespace tau

#endif  // TAU_MODEL_FAILURE_H_
