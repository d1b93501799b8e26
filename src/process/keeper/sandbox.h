#ifndef TAU_PROCESS_KEEPER_SANDBOX_H_
#define TAU_PROCESS_KEEPER_SANDBOX_H_

#include <cstdint>
#include <vector>

namespace tau::keeper {

struct Sandbox {
  // A path that cannot be opened grants nothing.
  std::vector<const char*> read;
  std::vector<const char*> write;
  bool network = false;
  uint64_t memory_bytes = 0;
};

// Confines this process and all that it starts, for good. On failure it sets errno.
bool Enter(const Sandbox& sandbox);

}  // namespace tau::keeper

#endif  // TAU_PROCESS_KEEPER_SANDBOX_H_
