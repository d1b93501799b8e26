#include "process/tuning.h"

#include <malloc.h>
#include <sys/resource.h>

namespace tau {
namespace {

// The hooks of a step each need the conversation twice over for a moment. Asking the kernel for
// that memory every time takes a quarter of their CPU time. Workers gives it back when work stops.
constexpr int kKeptFreeBytes = 16 << 20;

}  // namespace

void TuneProcess() {
  // Each plugin takes several descriptors. Children get the usual limit back.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  // malloc_trim cannot give back the free end of any arena but the first.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, kKeptFreeBytes / 2);
  mallopt(M_TRIM_THRESHOLD, kKeptFreeBytes);
}

}  // namespace tau
