// Debian's Abseil is not instrumented, so ThreadSanitizer cannot see that its locks order anything.
// The linker sends our calls through these wrappers, which tell it. A function that is missing here
// leads to false reports, and never hides a true one.

#include <sanitizer/tsan_interface.h>

#include <cstdint>

#include "absl/synchronization/blocking_counter.h"
#include "absl/synchronization/mutex.h"
#include "unchecked.h"

// Declares Name, which stands in for the symbol, and RealName, which is Abseil's.
#define TAU_WRAP(symbol, Result, Name, ...)             \
  Result Real##Name(__VA_ARGS__) asm("__real_" symbol); \
  Result Name(__VA_ARGS__) asm("__wrap_" symbol);       \
  Result Name(__VA_ARGS__)

namespace tau::annotations {

using absl::Condition;
using absl::Mutex;

// Lives for as long as it takes to get the lock.
class Locking {
 public:
  explicit Locking(Mutex* mu) : mu_(mu) { __tsan_mutex_pre_lock(mu_, 0); }
  ~Locking() { __tsan_mutex_post_lock(mu_, 0, 0); }

 private:
  Mutex* mu_;
};

TAU_WRAP("_ZN4absl7debian35Mutex4LockEv", void, Lock, Mutex* mu) {
  const Locking locking(mu);
  RealLock(mu);
}

TAU_WRAP("_ZN4absl7debian35Mutex6UnlockEv", void, Unlock, Mutex* mu) {
  __tsan_mutex_pre_unlock(mu, 0);
  RealUnlock(mu);
  __tsan_mutex_post_unlock(mu, 0);
}

TAU_WRAP("_ZN4absl7debian35Mutex20LockWhenWithDeadlineERKNS0_9ConditionENS0_4TimeE", bool,
         LockWhenWithDeadline, Mutex* mu, const Condition& condition, absl::Time deadline) {
  const Locking locking(mu);
  return RealLockWhenWithDeadline(mu, condition, deadline);
}

TAU_WRAP("_ZN4absl7debian35Mutex17AwaitWithDeadlineERKNS0_9ConditionENS0_4TimeE", bool,
         AwaitWithDeadline, Mutex* mu, const Condition& condition, absl::Time deadline) {
  __tsan_mutex_pre_unlock(mu, 0);
  __tsan_mutex_post_unlock(mu, 0);
  const Locking locking(mu);
  return RealAwaitWithDeadline(mu, condition, deadline);
}

TAU_WRAP("_ZN4absl7debian35MutexD1Ev", void, Destroy, Mutex* mu) {
  RealDestroy(mu);
  __tsan_mutex_destroy(mu, 0);
}

TAU_WRAP("_ZN4absl7debian315BlockingCounter14DecrementCountEv", bool, DecrementCount,
         absl::BlockingCounter* counter) {
  __tsan_release(counter);
  return RealDecrementCount(counter);
}

TAU_WRAP("_ZN4absl7debian315BlockingCounter4WaitEv", void, Wait, absl::BlockingCounter* counter) {
  RealWait(counter);
  __tsan_acquire(counter);
}

// Copies of a Status share their text. The last one frees it, after an atomic count in Abseil.
TAU_WRAP("_ZN4absl7debian36Status15UnrefNonInlinedEm", void, Unref, uintptr_t shared) {
  const Unchecked unchecked;
  RealUnref(shared);
}

}  // namespace tau::annotations
