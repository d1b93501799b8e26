#ifndef TAU_TESTS_UNIT_STORE_FILE_SIZE_LIMIT_H_
#define TAU_TESTS_UNIT_STORE_FILE_SIZE_LIMIT_H_

#include <sys/resource.h>

#include <csignal>

namespace tau {

// While it lives, the kernel refuses to grow any file of this process past `bytes`.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

}  // namespace tau

#endif  // TAU_TESTS_UNIT_STORE_FILE_SIZE_LIMIT_H_
