#ifndef TAU_PROCESS_KEEPER_PROTOCOL_H_
#define TAU_PROCESS_KEEPER_PROTOCOL_H_

// What the daemon and a keeper say over the socket between them.
//
// The daemon sends a size_t and then that many bytes of orders, each a Tag, a value and a NUL.
// After that, the end of its input tells the keeper to kill all that it keeps. The keeper sends
// Reports: kStarted and later kExited, or one of the failures.

namespace tau::keeper {

inline constexpr int kSocketFd = 3;

enum class Tag : char {
  kExecutable = 'x',
  kArgument = 'a',
  kVariable = 'e',
  kCwd = 'd',
  kSpareDescendants = 's',
  kOwnSession = 'o',
  // Those below count only with this one.
  kConfine = 'c',
  kRead = 'r',
  kWrite = 'w',
  kNetwork = 'n',
  kMemoryBytes = 'm',
};

struct Report {
  enum class Kind { kStarted, kExited, kCannotFork, kCannotEnter, kCannotConfine, kCannotRun };

  Kind kind;
  // The pid, the wait status, or errno.
  int value;
};

}  // namespace tau::keeper

#endif  // TAU_PROCESS_KEEPER_PROTOCOL_H_
