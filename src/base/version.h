#ifndef TAU_BASE_VERSION_H_
#define TAU_BASE_VERSION_H_

namespace tau {

// The version of taud and tauctl, such as `0.1.0`.
const char* Version();

}  // namespace tau

#endif  // TAU_BASE_VERSION_H_
