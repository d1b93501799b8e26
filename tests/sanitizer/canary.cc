// Goes into the background and commits the fault that its argument names.

#include <unistd.h>

#include <climits>
#include <memory>
#include <string>
#include <thread>

#include "absl/synchronization/mutex.h"

namespace {

int count = 0;

void Count(absl::Mutex* mu) {
  const absl::MutexLock lock(mu);
  ++count;
}

void CountOnTwoThreads(absl::Mutex* first, absl::Mutex* second) {
  const std::jthread one(Count, first);
  const std::jthread other(Count, second);
}

void LockBoth(absl::Mutex* outer, absl::Mutex* inner) {
  const absl::MutexLock lock(outer);
  Count(inner);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 || daemon(/*nochdir=*/1, /*noclose=*/0) != 0) return 2;
  const std::string fault = argv[1];
  absl::Mutex a;
  absl::Mutex b;
  if (fault == "overrun") return std::make_unique<char[]>(1)[argc];
  if (fault == "overflow") return INT_MAX - 1 + argc;
  if (fault == "leak") std::jthread([] { return new int; });
  if (fault == "race") CountOnTwoThreads(&a, &b);
  if (fault == "lock-order") {
    LockBoth(&a, &b);
    LockBoth(&b, &a);
  }
  if (fault == "none") CountOnTwoThreads(&a, &a);
  return 0;
}
