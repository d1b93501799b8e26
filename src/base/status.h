#ifndef TAU_BASE_STATUS_H_
#define TAU_BASE_STATUS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define TAU_RETURN_IF_ERROR(expression)                             \
  do {                                                              \
    if (absl::Status tau_status = (expression); !tau_status.ok()) { \
      return tau_status;                                            \
    }                                                               \
  } while (false)

#define TAU_JOIN_INNER(a, b) a##b
#define TAU_JOIN(a, b) TAU_JOIN_INNER(a, b)

// Evaluates a StatusOr, and returns its error or moves its value into `target`.
#define TAU_ASSIGN_OR_RETURN(target, expression)       \
  auto TAU_JOIN(tau_result_, __LINE__) = (expression); \
  if (!TAU_JOIN(tau_result_, __LINE__).ok()) {         \
    return TAU_JOIN(tau_result_, __LINE__).status();   \
  }                                                    \
  target = *std::move(TAU_JOIN(tau_result_, __LINE__)) /* NOLINT(bugprone-macro-parentheses) */

#endif  // TAU_BASE_STATUS_H_
