#ifndef TAU_PROCESS_TUNING_H_
#define TAU_PROCESS_TUNING_H_

namespace tau {

// Sets this process's limit on open files, and its allocator, for hosting plugins. Call it before
// any thread starts.
void TuneProcess();

}  // namespace tau

#endif  // TAU_PROCESS_TUNING_H_
