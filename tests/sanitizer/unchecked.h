#ifndef TAU_TESTS_SANITIZER_UNCHECKED_H_
#define TAU_TESTS_SANITIZER_UNCHECKED_H_

extern "C" void AnnotateIgnoreWritesBegin(const char* file, int line);
extern "C" void AnnotateIgnoreWritesEnd(const char* file, int line);

namespace tau::annotations {

// While one lives, ThreadSanitizer checks none of this thread's reads and writes.
struct Unchecked {
  Unchecked() { AnnotateIgnoreWritesBegin(__FILE__, __LINE__); }
  ~Unchecked() { AnnotateIgnoreWritesEnd(__FILE__, __LINE__); }
};

}  // namespace tau::annotations

#endif  // TAU_TESTS_SANITIZER_UNCHECKED_H_
