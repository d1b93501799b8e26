#ifndef TAU_TESTS_FUZZ_FUZZER_H_
#define TAU_TESTS_FUZZ_FUZZER_H_

// Each fuzzer includes this once, and defines Fuzz.

#include <cstdint>
#include <cstdlib>

#include "base/text.h"

namespace tau {

void Fuzz(string_view input);

inline void Require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace tau

// NOLINTNEXTLINE(misc-definitions-in-headers): libFuzzer needs a definition that is not inline.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tau::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}

#endif  // TAU_TESTS_FUZZ_FUZZER_H_
